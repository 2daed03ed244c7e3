#include "io/gltf/meshes.hpp"

#include "io/gltf/primitive.hpp"

namespace raylane::gltf {
namespace {

using Indices = std::vector<std::uint32_t>;

/// Three for each triangle, or one for each point.
Indices corners_of(const Primitive& primitive, std::size_t vertices, std::size_t& primitives) {
  const int mode = primitive.mode;
  const std::size_t count = primitive.indices ? primitive.indices->size() : vertices;
  const std::size_t items = mode == TINYGLTF_MODE_POINTS      ? count
                            : mode == TINYGLTF_MODE_TRIANGLES ? count / 3
                                                              : std::max<std::size_t>(count, 2) - 2;
  check_mesh_items(double(primitives) + double(items));
  check_mesh_items(double(vertices) / 3);
  primitives += items;

  Indices corners;
  corners.reserve(mode == TINYGLTF_MODE_POINTS ? items : 3 * items);
  const auto add = [&](std::initializer_list<std::size_t> places) {
    for (const std::size_t place : places) {
      const double index = primitive.indices ? primitive.indices->at(place) : double(place);
      if (!(index >= 0 && index < double(vertices)))
        throw std::runtime_error(fmt::format("a face has vertex {} of only {}", index, vertices));
      corners.push_back(std::uint32_t(index));
    }
  };
  for (std::size_t i = 0; i < items; ++i) {
    if (mode == TINYGLTF_MODE_POINTS) add({i});
    if (mode == TINYGLTF_MODE_TRIANGLES) add({3 * i, 3 * i + 1, 3 * i + 2});
    if (mode == TINYGLTF_MODE_TRIANGLE_STRIP) add({i, i + 1 + i % 2, i + 2 - i % 2});
    if (mode == TINYGLTF_MODE_TRIANGLE_FAN) add({i + 1, i + 2, 0});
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

/// The positions and normals that one primitive has added to a mesh.
struct Vertices {
  const Indices& used;
  std::span<Vec3> positions, normals;

  void morph(const File& file, const std::map<std::string, int>& target, double weight) const {
    for (const auto& [name, accessor] : target) {
      if (name != "POSITION" && name != "NORMAL") continue;
      const std::span<Vec3> values = name == "POSITION" ? positions : normals;
      const Accessor shifts(file, accessor);
      for (std::size_t i = 0; i < values.size(); ++i)
        values[i] = values[i] + shifts.vector(used[i]) * weight;
    }
  }

  void skin(const Primitive& primitive, std::span<const Affine> joints) const {
    std::vector<std::pair<Accessor, Accessor>> sets;
    for (int n = 0;; ++n) {
      auto which = primitive.attribute(fmt::format("JOINTS_{}", n));
      auto weights = primitive.attribute(fmt::format("WEIGHTS_{}", n));
      if (!which || !weights) break;
      sets.emplace_back(std::move(*which), std::move(*weights));
    }
    for (std::size_t i = 0; i < used.size(); ++i) {
      Vec3 position{}, normal{};
      double total = 0;
      for (const auto& [which, weights] : sets) {
        for (int part = 0; part < 4; ++part) {
          const double weight = weights.at(used[i], part), number = which.at(used[i], part);
          if (weight == 0) continue;
          if (!(number >= 0 && number < double(joints.size())))
            throw std::runtime_error(fmt::format("a skin has no joint {}", number));
          const Affine& joint = joints[std::size_t(number)];
          position = position + joint(positions[i]) * weight;
          if (!normals.empty()) normal = normal + joint.for_normals() * normals[i] * weight;
          total += weight;
        }
      }
      if (total == 0) continue;
      positions[i] = position * (1 / total);
      if (!normals.empty()) normals[i] = normal;
    }
  }
};

/// Primitives merged into one mesh. An array that only some of them have is padded for the rest.
class Merger {
 public:
  Vertices add_shape(const Primitive& primitive, const Accessor& positions, Indices corners) {
    first_ = mesh_.vertices.size();
    const bool points = primitive.mode == TINYGLTF_MODE_POINTS;
    used_ = used_vertices(corners, first_);
    for (std::size_t i = 0; !points && i < corners.size(); i += 3)
      mesh_.faces.push_back({corners[i], corners[i + 1], corners[i + 2]});
    append(mesh_.vertices, {}, [&](std::size_t i) { return positions.vector(i); });
    Vertices added{used_, std::span(mesh_.vertices).subspan(first_), {}};
    if (const auto normals = primitive.attribute("NORMAL")) {
      append(mesh_.normals, {}, [&](std::size_t i) { return normals->vector(i); });
      added.normals = std::span(mesh_.normals).subspan(first_);
    }
    return added;
  }

  /// For the shape that was added last.
  void add_surface(const Primitive& primitive, int material, Materials& materials) {
    const auto colours = primitive.attribute("COLOR_0");
    const Surface& surface = materials.surface(material, colours.has_value());
    has_appearance_ |= material != -1 || colours;
    const auto [entry, is_new] = numbers_.try_emplace(&surface, looks_.materials.size());
    if (is_new) looks_.materials.push_back(surface.material);
    looks_.face_materials.resize(mesh_.faces.size(), entry->second);

    for (std::size_t set = 0; set < surface.uv_sets.size(); ++set) {
      const auto uv = primitive.attribute(fmt::format("TEXCOORD_{}", surface.uv_sets[set]));
      append(looks_.uv[set], {}, [&](std::size_t i) {
        const auto part = [&](int n) {
          const double value = uv ? uv->at(i, n) : 0;
          return std::abs(value) < 1e30 ? float(value) : 0;
        };
        return std::array{part(0), part(1)};
      });
    }
    if (!colours) return;
    append(looks_.vertex_colours, white, [&](std::size_t i) {
      const auto part = [&](int n) {
        const double value = colours->at(i, n, 1);
        return float(value > 0 ? std::min(value, 1.0) : 0);
      };
      return Rgba{part(0), part(1), part(2), part(3)};
    });
  }

  void finish(Meshes& meshes) && {
    if (mesh_.vertices.empty()) return;
    if (!std::ranges::all_of(mesh_.vertices, is_finite))
      throw std::runtime_error("a vertex is not a finite number");
    for (Vec3& normal : mesh_.normals) normal = is_finite(unit(normal)) ? unit(normal) : Vec3{};
    pad(mesh_.normals, {});
    pad(looks_.uv[0], {});
    pad(looks_.uv[1], {});
    pad(looks_.vertex_colours, white);
    mesh_.vertices.shrink_to_fit();
    mesh_.faces.shrink_to_fit();
    if (looks_.materials.size() == 1) looks_.face_materials = Indices();
    if (mesh_.faces.empty()) make_cloud(mesh_);
    if (has_appearance_) mesh_.appearance = std::make_shared<const Appearance>(std::move(looks_));
    meshes.push_back(std::make_shared<const MeshData>(std::move(mesh_)));
  }

 private:
  static constexpr Rgba white{1, 1, 1, 1};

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

Meshes convert_mesh(const File& file, const tinygltf::Mesh& mesh, const Pose& pose,
                    Materials& materials, ModelReading& reading, std::size_t& primitives) {
  Meshes meshes;
  Merger triangles;
  for (const tinygltf::Primitive& source : mesh.primitives) {
    if (source.mode < TINYGLTF_MODE_POINTS || source.mode > TINYGLTF_MODE_TRIANGLE_FAN)
      throw std::runtime_error(fmt::format("a primitive has the unknown mode {}", source.mode));
    if (source.mode != TINYGLTF_MODE_POINTS && source.mode < TINYGLTF_MODE_TRIANGLES) {
      reading.omissions.add("lines");
      continue;
    }
    const Primitive primitive(file, source);
    const auto positions = primitive.attribute("POSITION");
    if (!positions) continue;
    Indices corners = corners_of(primitive, positions->size(), primitives);
    if (corners.empty()) continue;

    // A cloud has one material, so each stays a mesh of its own.
    Merger cloud;
    Merger& merger = primitive.mode == TINYGLTF_MODE_POINTS ? cloud : triangles;
    const Vertices added = merger.add_shape(primitive, *positions, std::move(corners));
    for (std::size_t i = 0; i < std::min(pose.weights.size(), source.targets.size()); ++i) {
      if (pose.weights[i] != 0) added.morph(file, source.targets[i], pose.weights[i]);
    }
    if (!pose.joints.empty()) added.skin(primitive, pose.joints);
    if (reading.materials) merger.add_surface(primitive, source.material, materials);
    std::move(cloud).finish(meshes);
  }
  std::move(triangles).finish(meshes);
  return meshes;
}

}  // namespace raylane::gltf
