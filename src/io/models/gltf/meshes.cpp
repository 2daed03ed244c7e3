#include "io/models/gltf/meshes.hpp"

#include <fmt/format.h>

#include "io/models/gltf/primitive.hpp"

namespace raylane::gltf {
namespace {

using Indices = std::vector<std::uint32_t>;

/// Three for each triangle, or one for each point.
Indices corners_of(const Primitive& primitive, std::size_t vertices, std::size_t& primitives,
                   Omissions& omissions) {
  const Mode mode = primitive.mode;
  const std::size_t count = primitive.indices ? primitive.indices->size() : vertices;
  const std::size_t items = mode == Mode::points      ? count
                            : mode == Mode::triangles ? count / 3
                                                      : std::max<std::size_t>(count, 2) - 2;
  check_mesh_items(double(primitives) + double(items));
  check_mesh_items(double(vertices) / 3);
  primitives += items;
  if (mode == Mode::triangles && count % 3 != 0) omissions.add("a triangle that lacks a corner");

  Indices corners;
  corners.reserve(mode == Mode::points ? items : 3 * items);
  const auto add = [&](std::initializer_list<std::size_t> places) {
    for (const std::size_t place : places) {
      const auto index = primitive.indices ? primitive.indices->index_at(place, vertices) : place;
      if (!index) {
        throw std::runtime_error(
            fmt::format("a face uses vertex {}, but there are only {} vertices",
                        primitive.indices->at(place), vertices));
      }
      corners.push_back(std::uint32_t(*index));
    }
  };
  for (std::size_t i = 0; i < items; ++i) {
    if (mode == Mode::points) add({i});
    if (mode == Mode::triangles) add({3 * i, 3 * i + 1, 3 * i + 2});
    if (mode == Mode::triangle_strip) add({i, i + 1 + i % 2, i + 2 - i % 2});
    if (mode == Mode::triangle_fan) add({i + 1, i + 2, 0});
  }
  return corners;
}

/// Primitives may share one large array, so each takes only the vertices that it uses. Returns
/// those, and renumbers `corners` to count them from `first`.
Indices used_vertices(Indices& corners, std::size_t first) {
  const auto [low, high] = std::ranges::minmax(corners);
  constexpr std::uint32_t unused = ~0U;
  Indices numbers(high - low + 1, unused), used;
  for (std::uint32_t& corner : corners) {
    std::uint32_t& number = numbers[corner - low];
    if (number == unused) {
      number = first + used.size();
      used.push_back(corner);
    }
    corner = number;
  }
  return used;
}

/// A primitive's vertices as the joints of its skin move them: each by the weighted mean of its
/// joints' transforms. Without joints, nothing moves.
class Skinning {
 public:
  Skinning(const Primitive& primitive, std::span<const Affine> joints) : joints_(joints) {
    for (int n = 0; !joints.empty(); ++n) {
      auto which = primitive.attribute(fmt::format("JOINTS_{}", n), 1);
      auto weights = primitive.attribute(fmt::format("WEIGHTS_{}", n), 1);
      if (!which || !weights) break;
      sets_.emplace_back(std::move(which->base), std::move(weights->base));
    }
  }

  [[nodiscard]] Vec3 position(std::size_t vertex, const Vec3& given) const {
    return blended(vertex, given, [&](const Affine& joint) { return joint(given); });
  }
  [[nodiscard]] Vec3 normal(std::size_t vertex, const Vec3& given) const {
    return blended(vertex, given, [&](const Affine& joint) { return joint.for_normals() * given; });
  }
  [[nodiscard]] Vec3 tangent(std::size_t vertex, const Vec3& given) const {
    return blended(vertex, given, [&](const Affine& joint) { return joint.rows * given; });
  }

 private:
  template <class Move>
  [[nodiscard]] Vec3 blended(std::size_t vertex, const Vec3& given, const Move& moved_by) const {
    Vec3 sum{};
    double total = 0;
    for (const auto& [which, weights] : sets_) {
      for (int part = 0; part < 4; ++part) {
        const double weight = weights.at(vertex, part);
        if (weight == 0) continue;
        const auto joint = which.index_at(vertex, joints_.size(), part);
        if (!joint)
          throw std::runtime_error(fmt::format("a skin has no joint {}", which.at(vertex, part)));
        sum = sum + moved_by(joints_[*joint]) * weight;
        total += weight;
      }
    }
    return total == 0 ? given : sum * (1 / total);
  }

  std::span<const Affine> joints_;
  std::vector<std::pair<Accessor, Accessor>> sets_;
};

/// Primitives merged into one mesh. An array that only some of them have is padded for the rest.
class Merger {
 public:
  void add_shape(const Primitive& primitive, const Attribute& positions, const Skinning& skin,
                 Indices corners) {
    first_ = mesh_.vertices.size();
    used_ = used_vertices(corners, first_);
    for (std::size_t i = 0; primitive.mode != Mode::points && i < corners.size(); i += 3)
      mesh_.faces.push_back({corners[i], corners[i + 1], corners[i + 2]});
    append(mesh_.vertices, {},
           [&](std::size_t i) { return skin.position(i, positions.vector(i)); });
    if (const auto normals = primitive.attribute("NORMAL", 3))
      append(mesh_.normals, {}, [&](std::size_t i) { return skin.normal(i, normals->vector(i)); });
  }

  /// For the shape that was added last.
  void add_surface(const Primitive& primitive, const Skinning& skin,
                   std::optional<std::size_t> material, Materials& materials,
                   Omissions& omissions) {
    auto colours = primitive.attribute("COLOR_0", 3);
    const Surface& surface = materials.surface(material, colours.has_value());
    has_appearance_ |= material || colours;
    const auto [entry, is_new] = numbers_.try_emplace(&surface, looks_.materials.size());
    if (is_new) looks_.materials.push_back(surface.material);
    looks_.face_materials.resize(mesh_.faces.size(), entry->second);

    if (primitive.mode == Mode::points && !surface.uv_sets.empty())
      omissions.add("textures on points");
    for (std::size_t set = 0; set < surface.uv_sets.size(); ++set) {
      const std::string name = fmt::format("TEXCOORD_{}", surface.uv_sets[set]);
      const auto uv = primitive.attribute(name, 2);
      if (!uv)
        omissions.add(
            fmt::format("the detail of a texture (its mesh has no {} coordinates)", name));
      add_uv(set, uv);
    }
    // No texture needs these, but a program that takes the meshes may.
    if (surface.uv_sets.empty()) {
      if (const auto uv = primitive.attribute("TEXCOORD_0", 2)) add_uv(0, uv);
    }
    if (surface.material->normal_map.image) add_tangents(primitive, skin);
    if (!colours) return;
    colours->base.normalise();
    append(looks_.vertex_colours, white, [&](std::size_t i) {
      const auto part = [&](int n) {
        const double value = colours->at(i, n, 1);
        return float(value > 0 ? std::min(value, 1.0) : 0);
      };
      return Rgba{part(0), part(1), part(2), part(3)};
    });
  }

  void finish(const Json& source, Meshes& meshes) && {
    if (mesh_.vertices.empty()) return;
    mesh_.name = source.name();
    if (!std::ranges::all_of(mesh_.vertices, is_finite))
      throw std::runtime_error("a vertex is not a finite number");
    for (Vec3& normal : mesh_.normals) normal = is_finite(unit(normal)) ? unit(normal) : Vec3{};
    pad(mesh_.normals, {});
    pad(looks_.uv[0], {});
    pad(looks_.uv[1], {});
    pad(looks_.vertex_colours, white);
    pad(looks_.tangents, {});
    mesh_.vertices.shrink_to_fit();
    mesh_.faces.shrink_to_fit();
    if (looks_.materials.size() == 1) looks_.face_materials = Indices();
    if (mesh_.faces.empty()) make_cloud(mesh_);
    if (has_appearance_) {
      mesh_.appearance = std::make_shared<const Appearance>(std::move(looks_));
    } else {
      mesh_.uv = std::move(looks_.uv[0]);
    }
    meshes.push_back(std::make_shared<const MeshData>(std::move(mesh_)));
  }

 private:
  static constexpr Rgba white{1, 1, 1, 1};

  void add_uv(std::size_t set, const std::optional<Attribute>& uv) {
    append(looks_.uv[set], {}, [&](std::size_t i) {
      const auto part = [&](int n) {
        const double value = uv ? uv->at(i, n) : 0;
        return std::abs(value) < 1e30 ? float(value) : 0;
      };
      return std::array{part(0), part(1)};
    });
  }

  void add_tangents(const Primitive& primitive, const Skinning& skin) {
    const auto tangents = primitive.attribute("TANGENT", 3);
    // The specification has tangents ignored where there are no normals.
    if (!tangents || mesh_.normals.size() != mesh_.vertices.size()) return;
    append(looks_.tangents, {}, [&](std::size_t i) -> std::array<float, 4> {
      const Vec3 along = unit(skin.tangent(i, tangents->vector(i)));
      if (!is_finite(along)) return {};
      const float handedness = tangents->base.at(i, 3, 1) < 0 ? -1 : 1;
      return {float(along.x), float(along.y), float(along.z), handedness};
    });
  }

  template <class T>
  void append(std::vector<T>& values, const T& padding, const auto& value_of) {
    values.resize(first_ + used_.size(), padding);
    std::ranges::transform(used_, values.begin() + std::ptrdiff_t(first_), value_of);
  }
  template <class T>
  void pad(std::vector<T>& values, const T& padding) {
    if (!values.empty()) values.resize(mesh_.vertices.size(), padding);
    values.shrink_to_fit();
  }

  MeshData mesh_;
  Appearance looks_;
  bool has_appearance_ = false;
  std::map<const Surface*, std::uint32_t> numbers_;
  std::size_t first_ = 0;
  Indices used_;
};

}  // namespace

Meshes convert_mesh(File& file, const Json& mesh, const Pose& pose, Materials& materials,
                    ModelReading& reading, std::size_t& primitives) {
  Meshes meshes;
  Merger triangles;
  const Json sources = mesh["primitives"];
  for (std::size_t i = 0; i < sources.size(); ++i) {
    const Json source = sources.at(i);
    if (const Mode mode = mode_of(source); mode >= Mode::lines && mode <= Mode::line_strip) {
      reading.omissions.add("lines");
      continue;
    }
    const Primitive primitive(file, source, pose.weights);
    const auto positions = primitive.attribute("POSITION", 3);
    if (!positions) continue;
    Indices corners = corners_of(primitive, positions->base.size(), primitives, reading.omissions);
    if (corners.empty()) continue;
    if (pose.is_clockwise && primitive.mode != Mode::points) {
      for (std::size_t first = 0; first < corners.size(); first += 3)
        std::swap(corners[first + 1], corners[first + 2]);
    }

    // A cloud has one material, so each stays a mesh of its own.
    Merger cloud;
    Merger& merger = primitive.mode == Mode::points ? cloud : triangles;
    const Skinning skin(primitive, pose.joints);
    merger.add_shape(primitive, *positions, skin, std::move(corners));
    if (reading.materials)
      merger.add_surface(primitive, skin, source["material"].index(), materials, reading.omissions);
    std::move(cloud).finish(mesh, meshes);
  }
  std::move(triangles).finish(mesh, meshes);
  return meshes;
}

}  // namespace raylane::gltf
