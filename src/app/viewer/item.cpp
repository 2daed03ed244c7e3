#include "app/viewer/item.hpp"

#include <map>
#include <numbers>
#include <vector>

#include "core/camera.hpp"
#include "core/mesh_instances.hpp"
#include "core/shapes.hpp"
#include "io/rt/writer.hpp"

namespace raylane::viewer {
namespace {

/// The item's fields of one role, in the order of the file.
template <Role R>
auto fields(Item& item) {
  std::vector<std::conditional_t<R == Role::size, double, Vec3>*> found;
  const auto collect = [&](auto field, auto& value) {
    if constexpr (field.role == R) found.push_back(&value);
  };
  if (auto* object = std::get_if<Object>(&item)) {
    std::visit([&](auto& shape) { for_each_field(shape, collect); }, object->shape);
  } else if constexpr (R == Role::position) {
    found.push_back(&std::get<Light>(item).position);
  }
  return found;
}

/// Rounds at the decimal place where `magnitude` has so many digits.
double rounded(double value, double magnitude, int digits) {
  const double places = digits - 1 - std::floor(std::log10(magnitude));
  const double power = std::pow(10, std::abs(places));
  const double result =
      places > 0 ? std::round(value * power) / power : std::round(value / power) * power;
  return std::isfinite(result) ? result + 0.0 : value;  // Adding zero turns −0 into 0.
}

/// Adds as on paper, where 0.1 + 0.2 is 0.3, so that a move and its opposite cancel.
void shift(Vec3& position, const Vec3& offset) {
  for (const auto axis : {&Vec3::x, &Vec3::y, &Vec3::z}) {
    const double from = position.*axis, by = rounded(offset.*axis, largest_component(offset), 5);
    if (by == 0 || !std::isfinite(from + by)) continue;
    position.*axis = rounded(from + by, std::max(std::abs(from), std::abs(by)), 14);
  }
}

/// Rodrigues' formula.
Vec3 rotated(const Vec3& v, const Vec3& axis, double degrees) {
  const double angle = degrees * std::numbers::pi / 180;
  const Vec3 along = axis * dot(axis, v);
  return along + (v - along) * std::cos(angle) + cross(axis, v) * std::sin(angle);
}

/// Six places. The rounding that gathers over many turns is dropped when it meets a world axis.
Vec3 tidy_direction(const Vec3& direction) {
  const auto tidy = [](double value) { return std::abs(value) < 2e-5 ? 0 : rounded(value, 1, 7); };
  const Vec3 d = unit(direction);
  return {tidy(d.x), tidy(d.y), tidy(d.z)};
}

template <class AnyItem>
auto* mesh_of(AnyItem& item) {
  auto* object = std::get_if<Object>(&item);
  return object != nullptr ? std::get_if<Mesh>(&object->shape) : nullptr;
}

/// In the mesh's own coordinates. It costs all the faces and every frame wants it, so it is kept.
Box box_of(const Mesh& mesh) {
  thread_local std::map<std::weak_ptr<const MeshData>, Box, std::owner_less<>> boxes;
  if (const auto known = boxes.find(mesh.data); known != boxes.end()) return known->second;
  std::erase_if(boxes, [](const auto& entry) { return entry.first.expired(); });
  return boxes[mesh.data] = Ruler().bounds(Mesh{mesh.data});
}

/// A scan or a map may lie miles from its own origin, and would swing out of sight about that.
Vec3 own_pivot(const Mesh& mesh) {
  const Box box = box_of(mesh);
  return !box.empty() && length(box.centre()) > length(box.diagonal()) ? box.centre() : Vec3{};
}

/// Brings a mesh that was turned or scaled back to where its pivot was.
void keep_pivot(Mesh& mesh, const Vec3& was) {
  const Vec3 drift = placement_of(mesh)(own_pivot(mesh)) - was;
  const double width = length(box_of(mesh).diagonal()) * mesh.scale;
  for (const auto axis : {&Vec3::x, &Vec3::y, &Vec3::z}) {
    if (drift.*axis != 0)
      mesh.position.*axis = rounded(mesh.position.*axis - drift.*axis, width, 5);
  }
}

/// The Mesh::turn that takes the world's axes to these. Of the two that do, it is the smaller.
Vec3 angles_of(const Vector3<Vec3>& axes) {
  const auto& [x, y, z] = axes;
  const auto degrees = [](double sine, double cosine) {
    const double angle = std::atan2(sine, cosine) * 180 / std::numbers::pi;
    const double tidy = rounded(angle, 1, std::abs(angle - std::round(angle)) < 2e-3 ? 1 : 5);
    return tidy == -180 ? 180 : tidy;
  };
  const double level = std::hypot(x.x, x.y);
  // A quarter turn about y makes the other two turns one.
  if (level < 1e-5) return {degrees(-z.y, y.y), degrees(-x.z, 0), 0};
  const auto solution = [&](double sign) {
    return Vec3{degrees(sign * y.z, sign * z.z), degrees(-x.z, sign * level),
                degrees(sign * x.y, sign * x.x)};
  };
  return std::min(solution(1), solution(-1),
                  [](const Vec3& a, const Vec3& b) { return length(a) < length(b); });
}

}  // namespace

std::string line_of(const Item& item) {
  return std::visit([](const auto& element) { return to_line(element); }, item);
}

bool same(const std::optional<Item>& a, const std::optional<Item>& b) {
  return a && b ? line_of(*a) == line_of(*b) : !a && !b;
}

bool same_kind(const Item& a, const Item& b) {
  const auto *first = std::get_if<Object>(&a), *second = std::get_if<Object>(&b);
  return first && second ? first->shape.index() == second->shape.index() : !first && !second;
}

std::string placement(Item item) {
  for (Vec3* direction : fields<Role::direction>(item)) *direction = tidy_direction(*direction);
  if (const auto* object = std::get_if<Object>(&item)) return to_line(Object{object->shape});
  const Light& light = std::get<Light>(item);
  return to_line(Light{light.position, light.brightness});
}

Item placed_as(Item item, const Item& model) {
  if (auto* light = std::get_if<Light>(&item)) {
    light->position = std::get<Light>(model).position;
    light->brightness = std::get<Light>(model).brightness;
    return item;
  }
  const auto data = mesh_of(item) ? mesh_of(item)->data : nullptr;
  std::get<Object>(item).shape = std::get<Object>(model).shape;
  if (data) mesh_of(item)->data = data;
  return item;
}

Vec3 mean_position(Item item) {
  const auto positions = fields<Role::position>(item);
  Vec3 mean{};
  for (const Vec3* position : positions) mean = mean + *position * (1.0 / positions.size());
  return mean;
}

Vec3 pivot(const Item& item) {
  const Mesh* mesh = mesh_of(item);
  return mesh ? placement_of(*mesh)(own_pivot(*mesh)) : mean_position(item);
}

Vector3<Vec3> own_axes(Item item) {
  if (const Mesh* mesh = mesh_of(item))
    return transposed(placement_of({nullptr, {}, 1, mesh->turn}).rows);
  const auto directions = fields<Role::direction>(item);
  const Vec3 y = directions.empty() ? Vec3{0, 1, 0} : unit(*directions.front());
  const Vec3 x = CameraAxes(y).right * -1;
  return {x, y, cross(x, y)};
}

Box own_bounds(Item item) {
  if (const Mesh* mesh = mesh_of(item))
    return Affine::scaling(mesh->scale, own_pivot(*mesh) * -mesh->scale)(box_of(*mesh));
  const Vec3 centre = pivot(item);
  for (Vec3* position : fields<Role::position>(item)) *position = *position - centre;
  for (Vec3* direction : fields<Role::direction>(item)) *direction = {0, 1, 0};
  const auto* object = std::get_if<Object>(&item);
  return object != nullptr ? bounds(object->shape) : Box{};
}

Item moved(Item item, const Vec3& offset) {
  for (Vec3* position : fields<Role::position>(item)) shift(*position, offset);
  return item;
}

Item turned(Item item, const Vec3& axis, double degrees) {
  const Vec3 centre = pivot(item);
  if (Mesh* mesh = mesh_of(item)) {
    const auto [x, y, z] = own_axes(item);
    mesh->turn = angles_of(
        {rotated(x, axis, degrees), rotated(y, axis, degrees), rotated(z, axis, degrees)});
    keep_pivot(*mesh, centre);
    return item;
  }
  for (Vec3* position : fields<Role::position>(item)) {
    const Vec3 arm = *position - centre;
    shift(*position, rotated(arm, axis, degrees) - arm);
  }
  for (Vec3* direction : fields<Role::direction>(item)) {
    *direction = tidy_direction(rotated(*direction, axis, degrees));
  }
  return item;
}

Item resized(Item item, std::size_t which, double steps) {
  const double factor = std::pow(1.1, steps);
  const auto sizes = fields<Role::size>(item);
  const Vec3 centre = pivot(item);
  if (which < sizes.size()) {
    const double size = *sizes[which] * factor;
    if (std::isnormal(size)) *sizes[which] = rounded(size, size, 4);
    if (Mesh* mesh = mesh_of(item)) keep_pivot(*mesh, centre);
  } else if (auto* light = std::get_if<Light>(&item); light != nullptr && which == 0) {
    light->brightness = std::clamp(rounded(light->brightness + 0.05 * steps, 1, 7), 0.0, 1.0);
  } else if (which == 0) {
    for (Vec3* position : fields<Role::position>(item)) {
      shift(*position, (*position - centre) * (factor - 1));
    }
  }
  return item;
}

double round_number(double value) {
  const double decade = std::pow(10, std::floor(std::log10(value)));
  return rounded(decade * (value >= 5 * decade ? 5 : value >= 2 * decade ? 2 : 1), decade, 2);
}

Vec3 tidied(Vec3 point, double size, int digits) {
  for (const auto axis : {&Vec3::x, &Vec3::y, &Vec3::z}) {
    point.*axis = rounded(point.*axis, size, digits);
  }
  return point;
}

Camera tidied(Camera camera, double radius) {
  camera.position = tidied(camera.position, radius, 6);
  // Near the vertical, the direction's last digits decide which way is up in the picture.
  constexpr double least_tilt = 1e-3;
  const Vec3 forward = unit(camera.direction);
  if (std::hypot(forward.x, forward.z) > least_tilt) camera.direction = tidy_direction(forward);
  return camera;
}

}  // namespace raylane::viewer
