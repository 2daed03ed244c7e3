#include "app/viewer/item.hpp"

#include <numbers>
#include <vector>

#include "core/shapes.hpp"
#include "io/writer.hpp"

namespace raylane::viewer {
namespace {

/// The item's fields of one role, in the order of the file.
template <Role R>
auto fields(Item& item) {
  std::vector<std::conditional_t<R == Role::size, double, Vec3>*> found;
  const auto collect = [&](auto field, auto& value) {
    if constexpr (role_of<decltype(field)> == R) found.push_back(&value);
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

}  // namespace

Item Draft::original(ItemId id) const {
  if (id < first_light()) return base->objects[id];
  return base->lights[id - first_light()];
}

Item Draft::item(ItemId id) const { return edits.contains(id) ? edits.at(id) : original(id); }

Scene Draft::scene() const {
  Scene scene = *base;
  for (const auto& [id, item] : edits) {
    if (id < first_light()) {
      scene.objects[id] = std::get<Object>(item);
    } else {
      scene.lights[id - first_light()] = std::get<Light>(item);
    }
  }
  return scene;
}

bool same(const Item& a, const Item& b) {
  const auto text = [](const auto& element) { return to_line(element); };
  return std::visit(text, a) == std::visit(text, b);
}

Vec3 pivot(Item item) {
  const auto positions = fields<Role::position>(item);
  Vec3 mean{};
  for (const Vec3* position : positions) mean = mean + *position * (1.0 / positions.size());
  return mean;
}

std::optional<Vec3> own_axis(Item item) {
  const auto directions = fields<Role::direction>(item);
  if (directions.empty()) return std::nullopt;
  return unit(*directions.front());
}

Box own_bounds(Item item) {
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
  if (which < sizes.size()) {
    const double size = *sizes[which] * factor;
    if (std::isnormal(size)) *sizes[which] = rounded(size, size, 4);
  } else if (auto* light = std::get_if<Light>(&item); light != nullptr && which == 0) {
    light->brightness = std::clamp(rounded(light->brightness + 0.05 * steps, 1, 7), 0.0, 1.0);
  } else if (which == 0) {
    const Vec3 centre = pivot(item);
    for (Vec3* position : fields<Role::position>(item)) {
      shift(*position, (*position - centre) * (factor - 1));
    }
  }
  return item;
}

Camera tidied(Camera camera, double radius) {
  for (const auto axis : {&Vec3::x, &Vec3::y, &Vec3::z}) {
    camera.position.*axis = rounded(camera.position.*axis, radius, 6);
  }
  camera.direction = tidy_direction(camera.direction);
  return camera;
}

}  // namespace raylane::viewer
