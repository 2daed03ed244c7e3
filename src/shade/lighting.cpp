#include "shade/lighting.hpp"

#include <algorithm>
#include <cmath>

namespace raylane::kernel {
namespace {

/// Rounding moves a surface through `source` by about 2⁻²⁴ of the numbers involved, so a ray at
/// an angle α to it meets it up to that over sin α away. This margin covers all but 0.1°.
/// Shapes without bounds need none, as their kernels find a distance of exactly 0.
template <class S>
void clear_of(const S& shape, const Box& box, const Vec3& point, Source& source) {
  const double magnitude = std::max(largest_component(box.low), largest_component(box.high));
  if (box.gap_to(point) <= 0x1p-22 * magnitude &&
      std::abs(Description<S>::distance(shape, point)) <= 0x1p-30 * magnitude) {
    // A long shape is packed about its nearest part, so its far end does not count.
    const double involved = std::min(magnitude, 16 * std::max(1.0, largest_component(point)));
    source.near = std::max(source.near, float(0x1p-14 * involved));
  }
}

}  // namespace

Lighting::Lighting(const Scene& scene, const Scales& scales, const LocalFrame& frame)
    : ambient(vector_of<float>(unit_colour(scene.ambient.colour) * scene.ambient.ratio)),
      ao_reach(float(scales.ao_reach * frame.scale)),
      half_depth(float(scales.half_depth * frame.scale)) {
  const Vec3 eye = frame.within_range(scene.camera.position);
  camera.position = vector_of<float>(eye);
  std::vector<Vec3> points;
  for (std::size_t i = 0; i < scene.lights.size(); ++i) {
    const Light& light = scene.lights[i];
    const Vec3 colour = unit_colour(light.colour) * light.brightness;
    if (colour == Vec3{}) continue;
    points.push_back(frame.within_range(light.position));
    lamps.push_back({{vector_of<float>(points.back())},
                     vector_of<float>(colour),
                     float(scales.light_radius[i] * frame.scale)});
  }

  const auto keep_clear = [&]<class S>(const S& world_shape) {
    const S shape = frame.to_local(world_shape);
    const Box box = Description<S>::bounds(shape);
    if (box.empty()) return;
    clear_of(shape, box, eye, camera);
    for (std::size_t i = 0; i < lamps.size(); ++i) clear_of(shape, box, points[i], lamps[i].source);
  };
  for (const Object& object : scene.objects) std::visit(keep_clear, object.shape);
}

}  // namespace raylane::kernel
