/// A PLY file: what must hold before Assimp reads it.
#include <algorithm>
#include <map>

#include <fmt/format.h>

#include "core/box.hpp"
#include "io/assimp.hpp"
#include "io/input_file.hpp"
#include "io/text.hpp"

namespace raylane {
namespace {

struct PlyProperty {
  std::string_view name, type, length_type;  ///< Only a list has a length.
};

struct PlyElement {
  std::string_view name;
  double count = 0;
  std::vector<PlyProperty> properties{};
};

struct PlyFile {
  std::string_view format, body;
  std::vector<PlyElement> elements;
};

std::size_t bytes_of_type(std::string_view type) {
  static const std::map<std::string_view, std::size_t> sizes{
      {"char", 1},   {"int8", 1},    {"uchar", 1},  {"uint8", 1},  {"short", 2}, {"int16", 2},
      {"ushort", 2}, {"uint16", 2},  {"int", 4},    {"int32", 4},  {"uint", 4},  {"uint32", 4},
      {"float", 4},  {"float32", 4}, {"double", 8}, {"float64", 8}};
  if (const auto found = sizes.find(type); found != sizes.end()) return found->second;
  throw std::runtime_error(fmt::format("a property has the unknown type '{}'", type.substr(0, 20)));
}

PlyFile read_header(std::string_view bytes, Omissions& omissions) {
  PlyFile file;
  Lines lines(bytes);
  if (!same_letters(trimmed(content_of(lines.next().value_or(""))), "ply"))
    throw std::runtime_error("it is not PLY");
  while (const auto line = lines.next()) {
    Words words(content_of(*line));
    const std::string_view keyword = words.next(), first = words.next(), second = words.next();
    if (keyword == "format") file.format = first;
    if (keyword == "comment" && first == "TextureFile") omissions.add("a PLY file's texture");
    if (keyword == "element") {
      const Number count = number_of(second);
      if (count.form != Number::Form::integer || count.value < 0)
        throw std::runtime_error(fmt::format("line {}: expected a count", lines.number()));
      file.elements.push_back({first, count.value});
    }
    if (keyword == "property" && !file.elements.empty()) {
      const std::string_view third = words.next();
      file.elements.back().properties.push_back(first == "list"
                                                    ? PlyProperty{words.next(), third, second}
                                                    : PlyProperty{second, first, {}});
    }
    if (keyword == "end_header") {
      file.body = bytes.substr(line->data() - bytes.data() + content_of(*line).size());
      file.body.remove_prefix(file.body.starts_with("\r\n") ? 2 : !file.body.empty());
      return file;
    }
  }
  throw std::runtime_error("it is cut short: its header has no end");
}

/// The values of a body, one after another, as the file has them.
class PlyValues {
 public:
  explicit PlyValues(const PlyFile& file)
      : text_(file.format == "ascii"), big_(file.format == "binary_big_endian"), rest_(file.body) {
    if (!text_ && !big_ && file.format != "binary_little_endian")
      throw std::runtime_error("its format is neither ascii nor binary");
  }

  std::string_view next(std::size_t bytes) {
    if (text_) {
      rest_ = {std::ranges::find_if_not(rest_, is_space), rest_.end()};
      bytes = std::ranges::find_if(rest_, is_space) - rest_.begin();
    }
    if (rest_.empty() || bytes > rest_.size())
      throw std::runtime_error("it is shorter than its header says");
    const std::string_view value = rest_.substr(0, bytes);
    rest_.remove_prefix(bytes);
    return value;
  }

  [[nodiscard]] double length(std::string_view value) const {
    if (text_) return number_of(value).form == Number::Form::integer ? number_of(value).value : -1;
    double sum = 0;
    for (std::size_t i = 0; i < value.size(); ++i)
      sum = 256 * sum + static_cast<unsigned char>(value[big_ ? i : value.size() - 1 - i]);
    return sum;
  }

  void copy(std::string_view value, bool whole, std::string& to) const {
    if (!text_) {
      to += value;
      return;
    }
    const Number number = number_of(value);
    // Assimp would wrap a larger one round.
    if (whole && number.valid() && number.value == std::round(number.value) &&
        std::abs(number.value) < 0x1p31) {
      to += fmt::format("{:.0f} ", number.value);
    } else if (!whole && (number.valid() || is_not_finite(value))) {
      to.append(number.valid() ? value : "nan") += ' ';
    } else {
      throw std::runtime_error(
          fmt::format("expected {}, and found '{}'",
                      whole ? "a whole number of 32 bits" : "a number with a decimal point",
                      value.substr(0, 20)));
    }
  }

  [[nodiscard]] bool at_end() const { return std::ranges::all_of(rest_, is_space); }
  [[nodiscard]] bool text() const { return text_; }
  [[nodiscard]] std::size_t left() const { return rest_.size(); }

 private:
  static bool is_space(unsigned char c) { return c <= ' '; }

  bool text_, big_;
  std::string_view rest_;
};

bool is_wanted(const PlyElement& element, const PlyProperty& property) {
  static constexpr std::array<std::string_view, 15> of_vertex{
      "x",           "y",    "z", "nx", "ny", "nz",          "red",
      "green",       "blue", "r", "g",  "b",  "diffuse_red", "diffuse_green",
      "diffuse_blue"};
  if (property.length_type.empty())
    return element.name == "vertex" && std::ranges::count(of_vertex, property.name) > 0;
  return element.name == "face" && property.name.starts_with("vertex_ind");
}

/// Adds what is wanted of an element to the header and the body.
void copy_element(const PlyElement& element, PlyValues& values, std::string& header,
                  std::string& body, const std::function<void()>& report) {
  struct Step {
    std::size_t bytes, length_bytes;
    bool wanted, whole;
  };
  std::vector<Step> steps;
  std::string properties;
  for (const PlyProperty& p : element.properties) {
    const bool list = !p.length_type.empty(), wanted = is_wanted(element, p);
    const bool whole = !p.type.starts_with("float") && p.type != "double";
    steps.push_back(
        {bytes_of_type(p.type), list ? bytes_of_type(p.length_type) : 0, wanted, whole});
    if (list && (p.length_type.starts_with("float") || p.length_type == "double"))
      throw std::runtime_error("the length of a list is not a whole number");
    if (!wanted) continue;
    const std::string_view name = p.name.substr(p.name.starts_with("diffuse_") ? 8 : 0);
    properties += list ? fmt::format("property list {} {} vertex_indices\n", p.length_type, p.type)
                       : fmt::format("property {} {}\n", p.type, name);
  }
  if (steps.empty() || element.count == 0) return;
  if (!properties.empty()) {
    check_mesh_items(element.count);
    header += fmt::format("element {} {:.0f}\n{}", element.name, element.count, properties);
  }

  for (std::int64_t i = 0; double(i) < element.count; ++i) {
    for (const Step& step : steps) {
      double count = 1;
      if (step.length_bytes > 0) {
        const std::string_view length = values.next(step.length_bytes);
        count = values.length(length);
        if (count < 0) throw std::runtime_error("the length of a list is not a whole number");
        if (step.wanted && count > limits::face_corners)
          throw std::runtime_error(fmt::format("a face has 3 to {} corners", limits::face_corners));
        if (step.wanted) values.copy(length, true, body);
      }
      for (; count > 0; --count) {
        const std::string_view value = values.next(step.bytes);
        if (step.wanted) values.copy(value, step.whole, body);
      }
    }
    if (values.text() && !properties.empty()) body += '\n';
    if (i % 65'536 == 0) report();
  }
}

/// The file again, with nothing but its vertices and faces, and known to be whole.
std::string essentials(const PlyFile& file, ModelReading& reading) {
  std::string header = fmt::format("ply\nformat {} 1.0\n", file.format), body;
  PlyValues values(file);
  const auto report = [&] {
    reading.report(0.3 * (1 - double(values.left()) / double(file.body.size())));
  };
  int stage = 0;
  for (const PlyElement& element : file.elements) {
    if (element.count > 0 && element.name == "edge") reading.omissions.add("lines");
    if (element.count > 0 && element.name == "tristrips") reading.omissions.add("triangle strips");
    const int own = element.name == "vertex" ? 1 : element.name == "face" ? 2 : 0;
    if (own > 0 && element.count > 0 && own != ++stage)
      throw std::runtime_error("expected one list of vertices, and then at most one of faces");
    for (const char* axis : {"x", "y", "z"}) {
      const auto found = std::ranges::find(element.properties, axis, &PlyProperty::name);
      if (own == 1 && (found == element.properties.end() || !is_wanted(element, *found)))
        throw std::runtime_error(fmt::format("its vertices have no {}", axis));
    }
    copy_element(element, values, header, body, report);
  }
  if (!values.at_end()) reading.omissions.add("more data than its header lists");
  if (stage == 0) return {};
  // Assimp drops a line feed that starts a binary body, so it is given one to drop.
  return header + (values.text() ? "end_header\n" : "end_header\r\n") + body;
}

/// Whether the file may have had digits that float32 lacks, and that would show.
bool has_lost_digits(const PlyFile& file, const MeshData& mesh) {
  bool wide = file.format == "ascii";
  for (const PlyElement& element : file.elements) {
    for (const PlyProperty& p : element.properties)
      wide |= p.name == "x" && bytes_of_type(p.type) == 8;
  }
  Box box;
  for (const Vec3& vertex : mesh.vertices) box.grow(vertex);
  return wide && box.reach_from({}) * 0x1p-24 > 1e-4 * length(box.diagonal()) &&
         mesh.vertices.size() > 1;
}

}  // namespace

Model read_ply(const std::filesystem::path& path, ModelReading& reading) {
  const std::string bytes = read_file(path, limits::mesh_bytes);
  refuse_utf16(bytes);
  const PlyFile file = read_header(bytes, reading.omissions);
  const std::string checked = essentials(file, reading);
  if (checked.empty()) return {};
  Model model{import_mesh(checked, "ply", reading)};
  if (has_lost_digits(file, model.mesh)) {
    reading.omissions.add(
        "the last digits of its coordinates, as PLY is read in float32: move it to the origin");
  }
  return model;
}

}  // namespace raylane
