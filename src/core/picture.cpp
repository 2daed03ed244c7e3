#include "core/picture.hpp"

#include <algorithm>
#include <cmath>

#include "core/shapes.hpp"

namespace raylane {

PatternFrame::PatternFrame(const Shape& shape) {
  bool placed = false;
  const auto take = [&](const auto& field, const auto& value) {
    if constexpr (role_of<decltype(field)> == Role::direction) {
      y = value;
    } else if constexpr (role_of<decltype(field)> == Role::size) {
      if (diameter == 0) diameter = value;
    } else if (!placed) {
      origin = value;
      placed = true;
    }
  };
  std::visit([&](const auto& s) { for_each_field(s, take); }, shape);

  Vec3 across = std::abs(y.x) < 0.9 ? Vec3{1, 0, 0} : Vec3{0, 0, 1};
  if (const auto* triangle = std::get_if<Triangle>(&shape)) {
    across = triangle->b - triangle->a;
    y = unit(cross(across, triangle->c - triangle->a));
  }
  x = unit(across - y * dot(across, y));
  z = cross(x, y);
}

Scales::Scales(const Scene& scene) {
  const Extent extent = extent_of(scene);
  ao_reach = extent.radius / 2;
  half_depth = std::max(length(extent.centre - scene.camera.position), extent.radius);

  // A light stays well clear of every surface, so that none of it shines from the far side.
  light_radius.assign(scene.lights.size(), extent.radius / 10);
  for (const Object& object : scene.objects) {
    const Box box = bounds(object.shape);
    for (std::size_t i = 0; i < light_radius.size(); ++i) {
      const Vec3 light = scene.lights[i].position;
      if (!box.empty() && box.gap_to(light) > 2 * light_radius[i]) continue;
      light_radius[i] = std::min(light_radius[i], std::abs(distance(object.shape, light)) / 2);
    }
  }
}

std::uint32_t object_colour(std::size_t object) {
  return (std::uint32_t(object + 1) * 0x9e3779b1U) >> 8 | 0x404040U;
}

}  // namespace raylane
