/// A Wavefront file as triangles. tinyobjloader parses it, but reads a bad number as 0 and sets no
/// limits, so the text is checked first.
#include <algorithm>
#include <map>
#include <sstream>
#include <utility>

#include <fmt/format.h>
#include <tiny_obj_loader.h>

#include "io/input_file.hpp"
#include "io/mtl.hpp"
#include "io/polygon.hpp"
#include "io/text.hpp"

namespace raylane {
namespace {

/// `#` starts one, except in such as 1.#INF, which Windows prints, and within a file's name.
std::string_view without_comment(std::string_view line, bool names_file) {
  for (std::size_t at = 0; (at = line.find('#', at)) != line.npos; ++at) {
    const bool within_word = at > 0 && !is_blank(line[at - 1]);
    if (!within_word || !(names_file || line[at - 1] == '.')) return line.substr(0, at);
  }
  return line;
}

/// Takes out what tinyobjloader would misread: a byte-order mark, comments after a statement, the
/// line break after a backslash, and slashes with no index after them. Lines keep their numbers.
std::string without_decorations(std::string_view file) {
  refuse_utf16(file);
  std::string text;
  text.reserve(file.size() + 1);
  std::size_t breaks = 0;
  std::string_view keyword;
  for (Lines lines(file); const auto line = lines.next();) {
    const std::string_view content = content_of(*line);
    if (breaks++ == 0) keyword = Words(content).next();
    const std::string_view statement = without_comment(content, keyword == "mtllib");
    text += statement;
    // After a name, a backslash is the end of a Windows path.
    const bool has_name =
        keyword == "mtllib" || keyword == "usemtl" || keyword == "o" || keyword == "g";
    if (!has_name && statement.size() == content.size() && trimmed(statement).ends_with('\\')) {
      text[text.rfind('\\')] = ' ';
    } else {
      text.append(std::exchange(breaks, 0), '\n');
    }
  }
  for (std::size_t i = text.size(); i-- > 0;) {
    if (text[i] == '/' && static_cast<unsigned char>(text[i + 1]) <= ' ') text[i] = ' ';
  }
  return text;
}

/// What a first pass over the text finds.
class Survey {
 public:
  std::int64_t vertices = 0, normals = 0, uvs = 0, triangles = 0;
  std::map<std::int64_t, int> bad_vertices;  ///< From the number of each to its line.
  std::vector<std::int64_t> bad_normals;
  std::vector<Rgba> colours;  ///< Empty, or one for each vertex up to the last that has one.
  std::vector<std::string> libraries;
  bool only_points = true;

  Survey(std::string_view text, ModelReading& reading) : reading_(reading) {
    for (Lines lines(text); const auto line = lines.next();) {
      line_ = lines.number();
      check_statement(Words(*line));
      check_mesh_items(double(std::max({vertices, normals, uvs / 3, triangles})));
      if (line_ % 65'536 == 0)
        reading.report(0.4 * double(line->data() - text.data()) / double(text.size()));
    }
  }

 private:
  [[noreturn]] static void fail(int line, std::string_view why) {
    throw std::runtime_error(fmt::format("line {}: {}", line, why));
  }

  void check_statement(Words words) {
    const std::string_view keyword = words.next();
    // tinyobjloader skips a keyword that has nothing after it, and would then count differently.
    if (keyword == "vn" && words.rest().empty()) fail(line_, "expected three numbers");
    if (keyword == "v") {
      if (!has_finite_numbers(words, true)) bad_vertices[vertices] = line_;
      ++vertices;
      if (reading_.materials && !words.rest().empty()) add_colour(words);
    } else if (keyword == "vn") {
      if (!has_finite_numbers(words, false)) bad_normals.push_back(normals);
      ++normals;
    } else if (keyword == "vt") {
      ++uvs;
    } else if (keyword == "f") {
      only_points = false;
      check_face(words);
    } else if (keyword == "mtllib" && !words.rest().empty()) {
      if (std::ranges::count(libraries, words.rest()) == 0) libraries.emplace_back(words.rest());
    } else if (keyword == "l" || keyword == "curv" || keyword == "surf") {
      only_points = false;
      if (reading_.materials)
        reading_.omissions.add(keyword == "l" ? "lines" : "curves and curved surfaces");
    }
  }

  bool has_finite_numbers(Words& words, bool required) const {
    bool finite = true;
    for (int i = 0; i < 3; ++i) {
      const std::string_view field = words.next();
      if (number_of(field).valid()) continue;
      finite = false;
      if (is_not_finite(field) || (!required && field.find(',') == field.npos)) continue;
      fail(line_, field.empty()
                      ? "expected three numbers, and found fewer"
                      : "expected three numbers with decimal points, not commas or words");
    }
    return finite;
  }

  /// Scanners write one after the position, from 0 to 1 or from 0 to 255.
  void add_colour(Words& words) {
    const Number r = number_of(words.next()), g = number_of(words.next()),
                 b = number_of(words.next());
    if (!r.valid() || !g.valid() || !b.valid()) return;
    const double full = std::max({r.value, g.value, b.value}) >= 2 ? 255 : 1;
    colours.resize(vertices, {1, 1, 1, 1});
    colours.back() = from_srgb(r.value / full, g.value / full, b.value / full);
  }

  /// An index counts from 1, or backwards from the last of those that precede it.
  void check_face(Words& words) {
    int corners = 0;
    for (std::string_view corner; !(corner = words.next()).empty(); ++corners) {
      const std::string_view text = corner.substr(0, corner.find('/'));
      const auto [form, index] = number_of(text);
      if (form != Number::Form::integer || index == 0 || std::abs(index) > double(vertices)) {
        fail(line_, fmt::format("bad vertex index '{}': {}", text.substr(0, 20),
                                vertices == 0
                                    ? "no vertex is defined above it"
                                    : fmt::format("expected 1 to {0}, or -1 to -{0}", vertices)));
      }
      const auto bad = bad_vertices.find(std::int64_t(index) + (index < 0 ? vertices : -1));
      if (bad != bad_vertices.end())
        fail(bad->second, "expected three numbers that are finite, as a face uses this vertex");
    }
    if (corners > limits::face_corners)
      fail(line_, fmt::format("a face has 3 to {} corners", limits::face_corners));
    triangles += std::max(corners - 2, 0);
  }

  ModelReading& reading_;
  int line_ = 0;
};

/// The file indexes positions, normals and texture coordinates apart. A mesh has a vertex for each
/// combination that is used.
struct Builder {
  static constexpr std::uint32_t none = ~0U;
  struct Combination {
    std::uint32_t normal, uv;
    std::uint32_t earlier;  ///< The vertex before this one that has the same position.
  };

  const Survey& survey;
  ModelReading& reading;
  std::vector<Vec3> positions{}, normals{};
  std::vector<std::array<float, 2>> uvs{};
  std::vector<std::uint32_t> latest_vertex{};  ///< For each position.
  std::vector<Combination> combinations{};     ///< For each vertex.
  std::vector<std::uint32_t> corners{};

  std::vector<std::string> material_names{};  ///< Of those that faces use.
  std::map<std::string, std::uint32_t> material_numbers{};
  std::string material_name{};
  std::uint32_t material = none;
  MeshData mesh{};
  Appearance looks{};

  std::uint32_t vertex(const tinyobj::index_t& index) {
    const auto from_zero = [](std::int64_t i, const auto& list) {
      i += i < 0 ? std::ssize(list) : -1;
      return i >= 0 && i < std::ssize(list) ? std::uint32_t(i) : none;
    };
    const std::uint32_t position = from_zero(index.vertex_index, positions),
                        normal = from_zero(index.normal_index, normals),
                        uv = from_zero(index.texcoord_index, uvs);
    if (position == none) throw std::runtime_error("a face has a bad index");
    // Few share a position. Where many do, a second copy costs less than a long search.
    std::uint32_t known = latest_vertex[position];
    for (int tries = 0; known != none && tries < 16; ++tries) {
      if (combinations[known].normal == normal && combinations[known].uv == uv) return known;
      known = combinations[known].earlier;
    }
    combinations.push_back({normal, uv, latest_vertex[position]});
    mesh.vertices.push_back(positions[position]);
    if (survey.normals > 0) mesh.normals.push_back(normal == none ? Vec3{} : normals[normal]);
    if (!survey.colours.empty()) {
      looks.vertex_colours.push_back(position < survey.colours.size() ? survey.colours[position]
                                                                      : Rgba{1, 1, 1, 1});
    }
    return latest_vertex[position] = mesh.vertices.size() - 1;
  }

  void add_face(std::span<const tinyobj::index_t> indices) {
    if (indices.size() < 3) return;
    corners.clear();
    for (const tinyobj::index_t& index : indices) corners.push_back(vertex(index));
    const std::size_t before = mesh.faces.size();
    add_polygon(corners, mesh);
    if (before >> 16 != mesh.faces.size() >> 16)
      reading.report(0.4 + 0.6 * double(before) / double(survey.triangles));
    if (!reading.materials) return;
    if (material == none) {
      material = material_numbers.try_emplace(material_name, material_names.size()).first->second;
      if (material == material_names.size()) material_names.push_back(material_name);
    }
    looks.face_materials.resize(mesh.faces.size(), material);
  }

  /// A file of nothing but vertices is a cloud of points.
  void add_points() {
    for (int i = 0; i < std::ssize(positions); ++i) {
      if (!survey.bad_vertices.contains(i)) vertex({i + 1, 0, 0});
    }
    material_names = {""};
    make_cloud(mesh);
  }

  void add_appearance(const std::filesystem::path& file) {
    auto materials = read_materials(file, survey.libraries, material_names, reading);
    const auto is_null = [](const auto& m) { return !m; };
    if (looks.vertex_colours.empty() && std::ranges::all_of(materials, is_null)) return;
    // Some exporters mean opaque by `Tr 1` or `d 0`. No model is meant to be invisible.
    const bool invisible =
        std::ranges::all_of(materials, [](const auto& m) { return m && m->colour[3] < 1; });
    const auto plain =
        looks.vertex_colours.empty() ? plain_material() : std::make_shared<const ModelMaterial>();
    bool textured = false;
    for (const auto& m : materials) {
      if (invisible) m->colour[3] = 1;
      textured |= m && (m->colour_map.image || m->emission_map.image || m->normal_map.image);
      looks.materials.push_back(m ? m : plain);
    }
    for (std::size_t i = 0; textured && i < combinations.size(); ++i) {
      const std::uint32_t uv = combinations[i].uv;
      looks.uv[0].push_back(uv == none ? std::array<float, 2>{} : uvs[uv]);
    }
    if (materials.size() == 1) looks.face_materials = std::vector<std::uint32_t>();
    mesh.appearance = std::make_shared<const Appearance>(std::move(looks));
  }
};

tinyobj::callback_t callbacks() {
  using tinyobj::real_t;
  static constexpr auto of = [](void* data) -> Builder& { return *static_cast<Builder*>(data); };
  tinyobj::callback_t on;
  on.vertex_cb = [](void* data, real_t x, real_t y, real_t z, real_t /*w*/) {
    Builder& builder = of(data);
    if (!is_finite({x, y, z}) &&
        !builder.survey.bad_vertices.contains(std::ssize(builder.positions)))
      throw std::runtime_error("a vertex is too far away");
    builder.positions.push_back({x, y, z});
    builder.latest_vertex.push_back(Builder::none);
  };
  on.normal_cb = [](void* data, real_t x, real_t y, real_t z) {
    Builder& builder = of(data);
    const Vec3 normal = unit({x, y, z});
    const bool bad =
        std::ranges::binary_search(builder.survey.bad_normals, std::ssize(builder.normals));
    builder.normals.push_back(is_finite(normal) && !bad ? normal : Vec3{});
  };
  on.texcoord_cb = [](void* data, real_t u, real_t v, real_t /*w*/) {
    const auto held = [](real_t x) { return std::abs(x) < 1e30 ? float(x) : 0; };
    Builder& builder = of(data);
    if (builder.reading.materials && !builder.survey.libraries.empty())
      builder.uvs.push_back({held(u), held(v)});
  };
  on.index_cb = [](void* data, tinyobj::index_t* indices, int count) {
    of(data).add_face({indices, std::size_t(count)});
  };
  on.usemtl_cb = [](void* data, const char* name, int /*number*/) {
    of(data).material_name = trimmed(name);
    of(data).material = Builder::none;
  };
  return on;
}

}  // namespace

Model read_obj(const std::filesystem::path& file, ModelReading& reading) {
  std::string text = without_decorations(read_file(file, limits::mesh_bytes));
  const Survey survey(text, reading);

  Builder builder{survey, reading};
  builder.positions.reserve(survey.vertices);
  builder.normals.reserve(survey.normals);
  builder.mesh.faces.reserve(survey.triangles);
  std::istringstream stream(std::move(text));
  tinyobj::LoadObjWithCallback(stream, callbacks(), &builder);
  if (survey.only_points) builder.add_points();
  if (reading.materials) builder.add_appearance(file);
  return {std::move(builder.mesh)};
}

}  // namespace raylane
