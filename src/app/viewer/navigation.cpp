#include "app/viewer/navigation.hpp"

#include <numbers>

#include "core/camera.hpp"
#include "core/framing.hpp"
#include "core/mesh_instances.hpp"

namespace raylane::viewer {
namespace {

constexpr Vec3 world_up{0, 1, 0};
constexpr double steepest = 89.5 * std::numbers::pi / 180;

}  // namespace

Vec3 nearest_axis(Vec3 v, const Vec3& taken) {
  v = v - taken * dot(v, taken);
  const double largest = largest_component(v);
  if (std::abs(v.x) == largest) return {std::copysign(1.0, v.x), 0, 0};
  if (std::abs(v.y) == largest) return {0, std::copysign(1.0, v.y), 0};
  return {0, 0, std::copysign(1.0, v.z)};
}

/// A file's clipping planes and roll suit its own viewpoint alone, so they are left behind.
static void move_to(Camera& camera, const Vec3& position) {
  if (position != camera.position) camera = {position, camera.direction, camera.fov, camera.line};
}

void fly(Camera& camera, const Vec3& steps) {
  const CameraAxes axes(camera.direction);
  move_to(camera,
          camera.position + axes.right * steps.x + world_up * steps.y + axes.forward * steps.z);
}

void look(Camera& camera, double right, double up) {
  const CameraAxes axes(camera.direction);
  const Vec3 level = cross(world_up, axes.right) * std::cos(right) + axes.right * std::sin(right);
  const double pitch =
      std::clamp(std::asin(std::clamp(axes.forward.y, -1.0, 1.0)) + up, -steepest, steepest);
  camera.direction = level * std::cos(pitch) + world_up * std::sin(pitch);
}

void orbit(Camera& camera, const Vec3& pivot, double right, double up) {
  const CameraAxes before(camera.direction);
  look(camera, right, up);
  const CameraAxes after(camera.direction);
  const Vec3 arm = camera.position - pivot;
  move_to(camera, pivot + after.right * dot(arm, before.right) + after.up * dot(arm, before.up) +
                      after.forward * dot(arm, before.forward));
}

void frame_ball(Camera& camera, const Extent& ball, Size size) {
  const double narrower = std::min(1.0, double(size.height) / size.width);
  const double half_angle = std::atan(std::tan(camera.fov * std::numbers::pi / 360) * narrower);
  move_to(camera, ball.centre - unit(camera.direction) * (ball.radius / std::sin(half_angle)));
}

bool frame_points(Camera& camera, std::span<const Vec3> points, Size size) {
  if (points.empty()) return false;
  constexpr double filled = 0.95;  // The rest is a margin.
  Framing framing(camera, double(size.width) / size.height, filled, points.front());
  for (const Vec3& point : points) framing.add(point);
  if (!std::isnormal(framing.diagonal())) return false;
  move_to(camera, framing.position(framing.diagonal() / 100));
  return true;
}

std::vector<Vec3> outer_points(const Item& item) {
  std::vector<Vec3> points;
  const auto add_corners = [&](const Box& box, const Affine& placing) {
    for (int bits = 0; bits < 8 && !box.empty(); ++bits) {
      points.push_back(
          placing(Vec3{(bits & 1 ? box.high : box.low).x, (bits & 2 ? box.high : box.low).y,
                       (bits & 4 ? box.high : box.low).z}));
    }
  };
  const auto* object = std::get_if<Object>(&item);
  const Mesh* mesh = object ? std::get_if<Mesh>(&object->shape) : nullptr;
  if (!mesh) {
    add_corners(own_bounds(item), {transposed(own_axes(item)), pivot(item)});
    return points;
  }

  // A key must answer at once, so the parts that would pass this many points give their boxes.
  constexpr std::size_t most_points = 1 << 21;
  Ruler ruler;
  for_each_mesh_instance(*mesh, [&](const MeshInstance& part) {
    if (part.data.point_radius > 0 || points.size() + part.data.vertices.size() > most_points)
      return add_corners(ruler.bounds(part), {});
    std::vector<bool> is_used(part.data.vertices.size());
    for (const auto& face : part.data.faces) {
      for (const auto vertex : face) is_used[vertex] = true;
    }
    for (std::size_t vertex = 0; vertex < is_used.size(); ++vertex) {
      if (is_used[vertex]) points.push_back(part.to_world(part.data.vertices[vertex]));
    }
  });
  return points;
}

Extent whole_scene(const Draft& draft, const Extent& usual) {
  Box all;
  Ruler ruler;
  const Scene scene = draft.scene();
  for (const Object& object : scene.objects) {
    const Box box = ruler.bounds(object.shape);
    if (box.empty()) continue;
    const double reach = length(box.centre() - usual.centre) + length(box.diagonal()) / 2;
    if (reach <= 20 * usual.radius) all.grow(box);
  }
  return all.empty() ? usual : Extent{all.centre(), length(all.diagonal()) / 2};
}

std::array<Vec3, 3> nearest_axes(const Camera& camera, bool mirror) {
  const CameraAxes axes(camera.direction);
  const Vec3 right = nearest_axis(axes.right), up = nearest_axis(axes.up, right);
  return {mirror ? -right : right, up, cross(up, right)};
}

}  // namespace raylane::viewer
