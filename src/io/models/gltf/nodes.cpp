/// A glTF file's tree of nodes as parts, cameras and lights.
#include <numbers>
#include <set>

#include <fmt/format.h>

#include "io/input_file.hpp"
#include "io/models/gltf/accessor.hpp"
#include "io/models/gltf/extensions.hpp"
#include "io/models/gltf/meshes.hpp"

namespace raylane::gltf {
namespace {

enum class CameraType { perspective, orthographic };
enum class LightType { point, spot, directional };

/// glTF stores a matrix column by column.
Affine of_columns(const auto& m) {
  return Affine::of({m(0), m(4), m(8), m(12), m(1), m(5), m(9), m(13), m(2), m(6), m(10), m(14)});
}

/// Scales, turns by the quaternion, and moves.
Affine of_steps(const Vec3& scale, const std::array<double, 4>& quaternion, const Vec3& shift) {
  const auto [x, y, z, w] = quaternion;
  const double norm = x * x + y * y + z * z + w * w, s = norm > 0 ? 2 / norm : 0;
  return {{Vec3{1 - s * (y * y + z * z), s * (x * y - z * w), s * (x * z + y * w)} * scale,
           Vec3{s * (x * y + z * w), 1 - s * (x * x + z * z), s * (y * z - x * w)} * scale,
           Vec3{s * (x * z - y * w), s * (y * z + x * w), 1 - s * (x * x + y * y)} * scale},
          shift};
}

Vec3 vector_or(const Json& given, double otherwise) {
  const auto [x, y, z] = given.numbers<3>({otherwise, otherwise, otherwise});
  return {x, y, z};
}

Affine transform_of(const Json& node) {
  if (const Json given = node["matrix"]) {
    const auto matrix = given.numbers<16>({});
    return of_columns([&](int i) { return matrix[i]; });
  }
  return of_steps(vector_or(node["scale"], 1), node["rotation"].numbers<4>({0, 0, 0, 1}),
                  vector_or(node["translation"], 0));
}

Spot spot_of(const Json& cone, const Vec3& direction) {
  constexpr double degree = std::numbers::pi / 180;
  const double outer = std::clamp(cone["outerConeAngle"].number(45 * degree) / degree, 0.0, 180.0);
  return {direction, std::clamp(cone["innerConeAngle"].number(0) / degree, 0.0, outer), outer};
}

/// Those of the file's scene. If it has no scenes, the nodes that have no parent.
std::vector<std::size_t> roots_of(const File& file) {
  const Json &root = file.json(), nodes = root["nodes"];
  if (root["scenes"].size() > 0)
    return file.item("scenes", root["scene"].index().value_or(0), "scene")["nodes"].wholes();
  std::set<std::size_t> children;
  for (std::size_t i = 0; i < nodes.size(); ++i) {
    for (const std::size_t child : nodes.at(i)["children"].wholes()) children.insert(child);
  }
  std::vector<std::size_t> roots;
  for (std::size_t i = 0; i < nodes.size(); ++i) {
    if (!children.contains(i)) roots.push_back(i);
  }
  if (roots.empty() && nodes.size() > 0) throw std::runtime_error("its nodes form a cycle");
  return roots;
}

struct PlacedNode {
  std::size_t index = 0;
  Affine to_world{};
  bool visible = true;  ///< A hidden node hides all that are below it.
};

/// Parents come before their children. A chain of nodes may be too long for recursion.
std::vector<PlacedNode> walk(const File& file) {
  struct Step {
    PlacedNode parent;
    std::vector<std::size_t> children;
    std::size_t next = 0;
  };
  const Json nodes = file.json()["nodes"];
  // The format allows a node one parent. Files that give it more are read, within reason.
  const std::size_t most = nodes.size() + 1'000'000;
  std::vector<PlacedNode> placed;
  std::vector<bool> on_path(nodes.size());
  for (std::vector<Step> path{{{}, roots_of(file)}}; !path.empty();) {
    Step& step = path.back();
    if (step.next == step.children.size()) {
      if (path.size() > 1) on_path[step.parent.index] = false;
      path.pop_back();
      continue;
    }
    const std::size_t index = step.children[step.next++];
    const Json node = File::item(nodes, index, "node");
    if (on_path[index]) throw std::runtime_error("its nodes form a cycle");
    if (placed.size() == most) throw TooLarge("its nodes are reused over 1000000 times");
    on_path[index] = true;
    placed.push_back(
        {index, step.parent.to_world * transform_of(node),
         step.parent.visible && node.extension("KHR_node_visibility")["visible"].flag(true)});
    path.push_back({placed.back(), node["children"].wholes()});
  }
  return placed;
}

/// The copies of a node's mesh that EXT_mesh_gpu_instancing asks for; without it, one.
class Copies {
 public:
  Copies(File& file, const Json& node) {
    const Json attributes = node.extension("EXT_mesh_gpu_instancing")["attributes"];
    std::optional<std::size_t> count;
    const auto read = [&](const char* name, int width, std::optional<Accessor>& values) {
      const auto index = attributes[name].index();
      if (!index) return;
      const std::size_t own = values.emplace(file, *index, width, width).size();
      if (count.value_or(own) != own) attributes.fail("differ in their counts");
      count = own;
    };
    read("SCALE", 3, scales_);
    read("ROTATION", 4, turns_);
    read("TRANSLATION", 3, shifts_);
    size_ = count.value_or(1);
  }

  [[nodiscard]] std::size_t size() const { return size_; }
  /// It goes before the node's own.
  [[nodiscard]] Affine transform(std::size_t i) const {
    const auto turn = [&](int part) { return turns_ ? turns_->at(i, part) : 0; };
    return of_steps(scales_ ? scales_->vector(i) : Vec3{1, 1, 1},
                    {turn(0), turn(1), turn(2), turn(3)}, shifts_ ? shifts_->vector(i) : Vec3{});
  }

 private:
  std::optional<Accessor> scales_, turns_, shifts_;
  std::size_t size_ = 1;
};

class ModelBuilder {
 public:
  ModelBuilder(File& file, ModelReading& reading)
      : file_(file), reading_(reading), materials_(file, reading), nodes_(walk(file)) {
    for (const PlacedNode& node : nodes_) to_world_.emplace(node.index, &node.to_world);
  }

  Model build() && {
    const Json nodes = file_.json()["nodes"];
    for (std::size_t i = 0; i < nodes_.size(); ++i) {
      const auto& [index, to_world, visible] = nodes_[i];
      const Json node = nodes.at(index);
      if (const auto camera = node["camera"].index()) add_camera(*camera, node, to_world);
      if (const auto mesh = node["mesh"].index(); mesh && visible) add_mesh(*mesh, node, to_world);
      const auto light = node.extension("KHR_lights_punctual")["light"].index();
      if (light && visible) add_light(*light, to_world);
      reading_.report(double(i + 1) / double(nodes_.size()));
    }
    // A library of meshes, with no scene.
    for (std::size_t i = 0; nodes.size() == 0 && i < file_.json()["meshes"].size(); ++i)
      add_mesh(i, {}, {});
    std::ranges::stable_sort(model_.cameras, {}, &ModelCamera::number);
    return std::move(model_);
  }

 private:
  /// Empty if a joint is not in the scene.
  std::vector<Affine> joints_of(const Json& skin) {
    std::optional<Accessor> unbind;
    if (const auto index = skin["inverseBindMatrices"].index())
      unbind.emplace(file_, *index, 16, 16);
    std::vector<Affine> joints;
    for (const std::size_t node : skin["joints"].wholes()) {
      File::item(file_.json()["nodes"], node, "node");
      if (!to_world_.contains(node)) {
        reading_.omissions.add("the pose of a skin whose joints are not in the scene");
        return {};
      }
      const auto entry = [&](int i) { return unbind->at(joints.size(), i); };
      joints.push_back(*to_world_.at(node) * (unbind ? of_columns(entry) : Affine{}));
    }
    return joints;
  }

  void add_mesh(std::size_t index, const Json& node, Affine to_world) {
    const Json mesh = file_.item("meshes", index, "mesh");
    const std::vector<double> weights =
        (node["weights"].size() > 0 ? node : mesh)["weights"].numbers();
    const auto skin = node["skin"].index();
    const auto [joints, new_skin] = joints_.try_emplace(skin);
    if (new_skin && skin) joints->second = joints_of(file_.item("skins", *skin, "skin"));
    const Pose pose{weights, joints->second, !joints->second.empty() && to_world.determinant() < 0};
    if (!pose.joints.empty()) to_world = {};  // Its joints alone place a skin.
    const auto [entry, is_new] = meshes_.try_emplace({index, skin, weights, pose.is_clockwise});
    if (is_new) entry->second = convert_mesh(file_, mesh, pose, materials_, reading_, primitives_);

    const Copies copies(file_, node);
    const std::string name = node.name();
    for (const auto& data : entry->second) {
      if (copies.size() > limits::parts - model_.mesh.parts.size())
        throw TooLarge(fmt::format("it places meshes over {} times", limits::parts));
      name_bytes_ += copies.size() * (name.size() + data->name.size());
      if (name_bytes_ > std::size_t(limits::mesh_bytes))
        throw TooLarge(
            fmt::format("the names of its parts have over {} MiB", limits::mesh_bytes >> 20));
      for (std::size_t i = 0; i < copies.size(); ++i)
        place(data, to_world * copies.transform(i), name);
    }
  }

  void place(const std::shared_ptr<const MeshData>& data, const Affine& by,
             const std::string& name) {
    const auto& [x, y, z] = by.rows;
    const double largest = std::max({length(x), length(y), length(z)});
    if (!is_finite(x + y + z + by.shift) || !std::isfinite(std::pow(largest, 3)))
      throw std::runtime_error("a node's transform is not finite");
    if (std::abs(by.determinant()) > 1e-12 * std::pow(largest, 3)) {
      model_.mesh.parts.push_back(
          {data,
           {x.x, x.y, x.z, by.shift.x, y.x, y.y, y.z, by.shift.y, z.x, z.y, z.z, by.shift.z},
           name});
      return;
    }
    // No ray can be taken into the coordinates of a mesh that is flattened, so it is copied.
    if (data->faces.empty()) return;
    constexpr std::size_t least_cost = 8;  // In triangles, of a mesh of its own.
    check_mesh_items(double(primitives_ += std::max(data->faces.size(), least_cost)));
    MeshData flat = *data;
    for (Vec3& vertex : flat.vertices) vertex = by(vertex);
    flat.normals = std::vector<Vec3>();
    if (flat.appearance && !flat.appearance->tangents.empty()) {
      Appearance without_tangents = *flat.appearance;
      without_tangents.tangents.clear();
      flat.appearance = std::make_shared<const Appearance>(std::move(without_tangents));
    }
    model_.mesh.parts.push_back(
        {.data = std::make_shared<const MeshData>(std::move(flat)), .name = name});
  }

  /// Cameras and lights face along their node's −Z.
  void add_camera(std::size_t index, const Json& node, const Affine& to_world) {
    const Json camera = file_.item("cameras", index, "camera"), lens = camera["perspective"];
    if (CameraType(camera["type"].choice({"perspective", "orthographic"})) !=
        CameraType::perspective)
      return reading_.omissions.add("an orthographic camera");
    const Vec3 direction = unit(to_world.rows * Vec3{0, 0, -1});
    const double fov = lens["yfov"].number(0);
    if (!is_finite(direction + to_world.shift) || fov <= 0 || fov >= std::numbers::pi)
      return reading_.omissions.add("a camera without a direction or a field of view");

    ModelCamera& added = model_.cameras.emplace_back(ModelCamera{
        int(index), camera.name().empty() ? node.name() : camera.name(), to_world.shift, direction,
        unit(to_world.rows * Vec3{0, 1, 0}), fov, lens["aspectRatio"].number(0)});
    const double z_near = lens["znear"].number(0), z_far = lens["zfar"].number(added.far_clip);
    if (z_near < 0 || z_near >= z_far)
      return reading_.omissions.add("a camera's znear and zfar (they are out of order)");
    added.near_clip = z_near;
    added.far_clip = z_far;
  }

  void add_light(std::size_t index, const Affine& to_world) {
    const Json light =
        File::item(file_.json().extension("KHR_lights_punctual")["lights"], index, "light");
    const auto type = LightType(light["type"].choice({"point", "spot", "directional"}));
    const Vec3 forward = unit(to_world.rows * Vec3{0, 0, -1});
    std::optional<Spot> spot;
    if (type == LightType::spot) {
      if (!is_finite(forward)) return reading_.omissions.add("a spot light without a direction");
      spot = spot_of(light["spot"], forward);
    }
    std::optional<Vec3> direction;
    if (type == LightType::directional) {
      direction = forward;
    } else if (light["range"].number(0) > 0) {
      reading_.omissions.add("the range of lights");
    }
    model_.lights.push_back(
        {to_world.shift, direction,
         vector_or(light["color"], 1) * std::max(light["intensity"].number(1), 0.0), spot});
  }

  using Skin = std::optional<std::size_t>;

  File& file_;
  ModelReading& reading_;
  Materials materials_;
  const std::vector<PlacedNode> nodes_;
  std::map<std::size_t, const Affine*> to_world_;
  std::map<Skin, std::vector<Affine>> joints_;
  /// By mesh and pose.
  std::map<std::tuple<std::size_t, Skin, std::vector<double>, bool>, Meshes> meshes_;
  std::size_t primitives_ = 0, name_bytes_ = 0;
  Model model_;
};

}  // namespace
}  // namespace raylane::gltf

namespace raylane {

Model read_gltf(const std::filesystem::path& path, ModelReading& reading) {
  gltf::File file(path, reading.companions);
  gltf::report_unknown_extensions(file.json(), reading.omissions);
  return gltf::ModelBuilder(file, reading).build();
}

}  // namespace raylane
