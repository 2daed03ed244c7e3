/// A Wavefront file as triangles. tinyobjloader parses it, but reads a bad number as 0 and sets no
/// limits, so the text is checked first.
#include <algorithm>
#include <sstream>
#include <unordered_map>
#include <utility>

#include <fmt/format.h>
#include <tiny_obj_loader.h>

#include "core/vec.hpp"
#include "io/assets.hpp"
#include "io/input_file.hpp"
#include "io/polygon.hpp"
#include "io/text.hpp"

namespace raylane {
namespace {

/// Takes out what tinyobjloader would misread: a byte-order mark, comments after a statement, the
/// line break after a backslash, and slashes with no index after them. Lines keep their numbers.
std::string without_decorations(std::string_view file) {
  std::string text;
  text.reserve(file.size() + 1);
  std::size_t breaks = 0;
  for (Lines lines(file); const auto line = lines.next();) {
    const std::string_view content = content_of(*line);
    text += content.substr(0, content.find('#'));
    ++breaks;
    if (text.ends_with('\\') && content.find('#') == content.npos) {
      text.back() = ' ';
    } else {
      text.append(std::exchange(breaks, 0), '\n');
    }
  }
  for (std::size_t i = text.size(); i-- > 0;) {
    if (text[i] == '/' && static_cast<unsigned char>(text[i + 1]) <= ' ') text[i] = ' ';
  }
  return text;
}

struct Counts {
  std::int64_t vertices = 0, normals = 0, triangles = 0;
};

/// An index counts from 1, or backwards from the last of those that precede it.
void check_index(std::string_view text, std::string_view what, std::int64_t count) {
  const Number index = number_of(text);
  if (index.form != Number::Form::integer || index.value == 0 || std::abs(index.value) > count) {
    const std::string why = count == 0 ? fmt::format("no {} is defined above it", what)
                                       : fmt::format("expected 1 to {0}, or -1 to -{0}", count);
    throw std::runtime_error(fmt::format("bad {} index '{}': {}", what, text.substr(0, 20), why));
  }
}

void check_statement(std::string_view rest, Counts& counts) {
  const auto next = [&] {
    rest = trimmed(rest);
    const std::string_view word(rest.begin(), std::ranges::find_if(rest, is_blank));
    rest.remove_prefix(word.size());
    return word;
  };
  const std::string_view keyword = next();
  if (keyword == "v" || keyword == "vn") {
    for (int i = 0; i < 3; ++i) {
      const std::string_view field = next();
      // Some exporters write nan for the normal of a face without area. It is read as none.
      if (number_of(field).valid() || (keyword == "vn" && has_extension(field, "nan"))) continue;
      throw std::runtime_error(
          field.empty() ? "expected three numbers, and found fewer"
                        : "expected three numbers with decimal points, not commas or words");
    }
    ++(keyword == "v" ? counts.vertices : counts.normals);
  } else if (keyword == "f") {
    int corners = 0;
    for (std::string_view corner; !(corner = next()).empty(); ++corners) {
      check_index(corner.substr(0, corner.find('/')), "vertex", counts.vertices);
      if (std::ranges::count(corner, '/') >= 2) {
        check_index(corner.substr(corner.rfind('/') + 1), "normal", counts.normals);
      }
    }
    if (corners < 3 || corners > limits::face_corners) {
      throw std::runtime_error(fmt::format("a face has 3 to {} corners", limits::face_corners));
    }
    counts.triangles += corners - 2;
  }
}

Counts check(std::string_view text) {
  Counts counts;
  for (Lines lines(text); const auto line = lines.next();) {
    try {
      check_statement(*line, counts);
    } catch (const std::runtime_error& fault) {
      throw std::runtime_error(fmt::format("line {}: {}", lines.number(), fault.what()));
    }
    if (std::max({counts.vertices, counts.normals, counts.triangles}) > limits::mesh_items) {
      throw TooLarge(
          fmt::format("it has over {} triangles, vertices or normals", limits::mesh_items));
    }
  }
  if (counts.triangles == 0) throw std::runtime_error("it has no faces");
  return counts;
}

/// The file indexes positions and normals apart. A mesh has a vertex for each pair that is used.
struct Builder {
  std::vector<Vec3> positions, normals;
  MeshData mesh;
  std::unordered_map<std::uint64_t, std::uint32_t> vertex_of_pair;
  std::vector<std::uint32_t> corners;

  std::uint32_t vertex(const tinyobj::index_t& index) {
    const auto from_one = [](int i, const auto& list) -> std::uint64_t {
      return i < 0 ? std::ssize(list) + i + 1 : i;
    };
    const auto position = from_one(index.vertex_index, positions);
    const auto normal = from_one(index.normal_index, normals);
    const auto [place, is_new] =
        vertex_of_pair.try_emplace(position << 32 | normal, mesh.vertices.size());
    if (is_new) {
      mesh.vertices.push_back(positions.at(position - 1));
      mesh.normals.push_back(normal > 0 ? normals.at(normal - 1) : Vec3{});
    }
    return place->second;
  }
};

tinyobj::callback_t callbacks() {
  using tinyobj::real_t;
  tinyobj::callback_t on;
  on.vertex_cb = [](void* builder, real_t x, real_t y, real_t z, real_t /*w*/) {
    if (!is_finite({x, y, z})) throw std::runtime_error("a vertex is too far away");
    static_cast<Builder*>(builder)->positions.push_back({x, y, z});
  };
  on.normal_cb = [](void* builder, real_t x, real_t y, real_t z) {
    const Vec3 normal = unit({x, y, z});
    static_cast<Builder*>(builder)->normals.push_back(is_finite(normal) ? normal : Vec3{});
  };
  on.index_cb = [](void* data, tinyobj::index_t* indices, int count) {
    Builder& builder = *static_cast<Builder*>(data);
    builder.corners.clear();
    for (int i = 0; i < count; ++i) builder.corners.push_back(builder.vertex(indices[i]));
    add_polygon(builder.corners, builder.mesh);
  };
  return on;
}

}  // namespace

MeshData read_obj(const std::filesystem::path& file) {
  std::string text = without_decorations(read_file(file, limits::mesh_bytes));
  const Counts counts = check(text);

  Builder builder;
  builder.positions.reserve(counts.vertices);
  builder.normals.reserve(counts.normals);
  builder.mesh.faces.reserve(counts.triangles);
  std::istringstream stream(std::move(text));
  try {
    tinyobj::LoadObjWithCallback(stream, callbacks(), &builder);
  } catch (const std::out_of_range&) {
    throw std::runtime_error("a face has a bad index");
  }
  if (builder.normals.empty()) builder.mesh.normals = std::vector<Vec3>();
  return std::move(builder.mesh);
}

}  // namespace raylane
