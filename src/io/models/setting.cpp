#include "io/models/setting.hpp"

#include <algorithm>
#include <numbers>

#include <fmt/format.h>

#include "core/camera.hpp"
#include "core/framing.hpp"
#include "core/mesh_instances.hpp"
#include "core/picture.hpp"
#include "raylane/renderer.hpp"

namespace raylane {
namespace {

constexpr double degree = std::numbers::pi / 180;

double aspect_of(const Scene& scene, const LoadOptions& options) {
  const Size size = options.size.value_or(scene.resolution.value_or(RenderOptions{}.size));
  return double(size.width) / size.height;
}

double radius_of(const Box& box) {
  const double radius = length(box.diagonal()) / 2;
  return std::isnormal(radius) ? radius : 1;
}

constexpr double framing_fov = 40;

/// The share of the picture's width or height that a framed model fills. The rest is a margin.
constexpr double filled = 0.92;

/// From the box's centre to one of its 8 corners.
Vec3 corner_offset(const Box& box, int corner) {
  const auto side = [&](int axis) { return (corner >> axis & 1) - 0.5; };
  return box.diagonal() * Vec3{side(0), side(1), side(2)};
}

/// From the front, which is +Z, and a little from the right and above, with a margin all round.
Camera framing(const Box& box, double aspect) {
  const CameraAxes axes({-0.45, -0.35, -1});
  const double across = filled * std::tan(framing_fov / 2 * degree), upwards = across / aspect;
  double away = radius_of(box);
  for (int corner = 0; corner < 8; ++corner) {
    const Vec3 offset = corner_offset(box, corner);
    const double depth = std::max(std::abs(dot(offset, axes.right)) / across,
                                  std::abs(dot(offset, axes.up)) / upwards);
    away = std::max(away, depth - dot(offset, axes.forward));
  }
  return {box.centre() - axes.forward * away, axes.forward, framing_fov};
}

/// Calls `visit(point)` for points whose convex hull holds the model. They are its vertices, unless
/// those would take long to visit: then they are the corners of each mesh instance's box.
template <class Visit>
void for_each_hull_point(const Mesh& mesh, Ruler& ruler, const Visit& visit) {
  constexpr std::size_t most_vertices = 1 << 24;
  std::size_t vertices = 0;
  for_each_mesh_instance(
      mesh, [&](const MeshInstance& instance) { vertices += 3 * std::size_t(instance.count()); });
  for_each_mesh_instance(mesh, [&](const MeshInstance& instance) {
    if (vertices <= most_vertices && instance.data.point_radius == 0) {
      for (std::int32_t face = 0; face < instance.count(); ++face) {
        const auto [a, b, c] = instance.triangle(face);
        for (const Vec3& vertex : {a, b, c}) visit(vertex);
      }
    } else {
      const Box box = ruler.bounds(instance);
      for (int corner = 0; corner < 8; ++corner) visit(box.centre() + corner_offset(box, corner));
    }
  });
}

/// A model seldom reaches the corners of its box. This moves the camera that frames the box until
/// the model itself is centred and fills the picture.
Camera close_framing(const Mesh& mesh, const Box& box, double aspect, Ruler& ruler) {
  Camera camera = framing(box, aspect);
  Framing close(camera, aspect, filled, box.centre());
  for_each_hull_point(mesh, ruler, [&](const Vec3& point) { close.add(point); });
  const Vec3 position = close.position(radius_of(box) / 2);
  if (is_finite(position)) camera.position = position;
  return camera;
}

/// All that the file's camera sees is in the picture, whatever their proportions.
Camera converted(const ModelCamera& own, const Affine& placement, double aspect) {
  const CameraAxes axes(placement.rows * own.direction);
  const Vec3 up = placement.rows * own.up;
  const double roll = std::atan2(-dot(up, axes.right), dot(up, axes.up)) / degree;
  const double half = std::atan(std::tan(own.vertical_fov / 2) * std::max(aspect, own.aspect));
  return {.position = placement(own.position),
          .direction = axes.forward,
          .fov = std::clamp(2 * half / degree, 1.0, 179.0),
          .near_clip = own.near_clip,
          .far_clip = own.far_clip,
          .roll = std::isfinite(roll) ? roll : 0};
}

const ModelCamera& camera_named(const std::vector<ModelCamera>& cameras, const std::string& name) {
  std::string choices = "expected auto";
  for (const ModelCamera& camera : cameras) {
    if (name.empty() || name == std::to_string(camera.number)) return camera;
  }
  for (const ModelCamera& camera : cameras) {
    if (name == camera.name) return camera;
    if (choices.size() > 500) continue;
    choices += fmt::format(", {}", camera.number);
    if (!camera.name.empty()) choices += fmt::format(" ({})", camera.name);
  }
  throw NoSuchCamera(fmt::format("{} or x,y,z:x,y,z:fov, but found '{}'", choices, name));
}

/// Each is as bright as its share of the illuminance at the model's centre.
std::vector<Light> converted(const std::vector<ModelLight>& own, const Affine& placement,
                             const Box& box, Omissions& omissions) {
  const double radius = radius_of(box);
  std::vector<Light> lights;
  for (const ModelLight& light : own) {
    const double peak = largest_component(light.intensity);
    const Vec3 position = light.direction
                              ? box.centre() - placement.rows * *light.direction * (100 * radius)
                              : placement(light.position);
    const double away = std::max(length(position - box.centre()), radius / 2);
    const double lux = light.direction ? peak : peak / (away * away);
    if (!std::isnormal(lux) || !is_finite(position)) continue;
    const auto byte = [&](double part) {
      return std::uint8_t(std::lround(255 * srgb_of(std::max(part, 0.0) / peak)));
    };
    const auto [red, green, blue] = light.intensity;
    lights.push_back({position, lux, {byte(red), byte(green), byte(blue)}});
    if (const std::optional<Spot>& spot = light.spot)
      lights.back().spot = {placement.rows * spot->direction, spot->inner_angle, spot->outer_angle};
  }
  if (lights.size() > MAX_LIGHTS) {
    omissions.add(fmt::format("all but the {} brightest lights", MAX_LIGHTS));
    std::ranges::stable_sort(lights, std::greater{}, &Light::brightness);
    lights.resize(MAX_LIGHTS);
  }
  double total = 0;
  for (const Light& light : lights) total += light.brightness;
  for (Light& light : lights) light.brightness *= 0.9 / total;
  return lights;
}

/// The studio's key light, above the camera's left shoulder, and a weaker fill light on its right.
/// `distance` is how far from the camera they may stand.
std::vector<Light> studio_lights(const Camera& camera, double distance) {
  const CameraAxes axes(camera.direction, camera.roll);
  const auto at = [&](double right, double up) {
    return camera.position + (axes.right * right + axes.up * up - axes.forward * 0.2) * distance;
  };
  return {{at(-1, 1.2), 0.55}, {at(1, -0.2), 0.15}};
}

}  // namespace

Scene scene_around(Model model, const LoadOptions& options, Omissions& omissions) {
  const Mesh mesh{.data = std::make_shared<const MeshData>(std::move(model.mesh)),
                  .turn = {options.z_up ? -90.0 : 0.0, 0, 0}};
  Scene scene{.ambient = {.ratio = 0.4, .sky = Sky::studio},
              .objects = {{mesh, {.colour = plain_grey, .from_file = true}}}};
  const Affine placement = placement_of(mesh);
  Ruler ruler;
  const Box box = ruler.bounds(scene.objects[0].shape);
  if (!std::isfinite(length(box.diagonal())))
    throw std::runtime_error("it is too large to fit in a camera's view");

  const double aspect = aspect_of(scene, options);
  const std::string* name = std::get_if<std::string>(&options.camera);
  const bool is_framed = name && (*name == "auto" || (name->empty() && model.cameras.empty()));
  if (!name) {
    scene.camera = std::get<Camera>(options.camera);
  } else if (is_framed) {
    scene.camera = close_framing(mesh, box, aspect, ruler);
  } else {
    scene.camera = converted(camera_named(model.cameras, *name), placement, aspect);
  }
  scene.lights = converted(model.lights, placement, box, omissions);
  if (scene.lights.empty()) {
    // Indoors the lights keep within the free space around the camera.
    const Vec3& eye = scene.camera.position;
    const bool indoors = !is_framed && box.gap_to(eye) < 0;
    scene.lights = studio_lights(
        scene.camera, indoors ? 0.7 * std::abs(ruler.distance(scene.objects[0].shape, eye))
                              : length(box.centre() - eye));
  }
  const auto is_placed = [](const Light& light) { return is_finite(light.position); };
  if (!is_finite(scene.camera.position) || !std::ranges::all_of(scene.lights, is_placed))
    throw std::runtime_error("it is too far from the origin to place a camera near it");
  return scene;
}

void choose_camera(Scene& scene, const LoadOptions& options) {
  const int line = scene.camera.line;
  const std::string* name = std::get_if<std::string>(&options.camera);
  if (!name) {
    scene.camera = std::get<Camera>(options.camera);
  } else if (*name == "auto") {
    Ruler ruler;
    Box box;
    for (const Object& object : scene.objects) box.grow(ruler.bounds(object.shape));
    if (std::isfinite(length(box.diagonal())))
      scene.camera = framing(box, aspect_of(scene, options));
  } else {
    camera_named({ModelCamera{}}, *name);
  }
  scene.camera.line = line;
}

}  // namespace raylane
