#include "core/extent.hpp"

#include "core/shapes.hpp"

namespace raylane {
namespace {

/// Size alone cannot tell specks on a ball from balls on a ground sphere, but the camera can. If it
/// sees the usual objects as specks, the picture is of the largest object that could fit in view.
double radius_beside_specks(const Scene& scene, const Extent& usual, Ruler& ruler) {
  const double away = length(usual.centre - scene.camera.position);
  double largest = 0;
  if (usual.radius > away / 50) return largest;
  for (const Object& object : scene.objects) {
    const double radius = length(ruler.bounds(object.shape).diagonal()) / 2;
    if (radius <= away) largest = std::max(largest, radius);
  }
  return largest;
}

}  // namespace

Extent extent_of(const Scene& scene, Ruler& ruler) {
  std::vector<Box> boxes;
  boxes.reserve(scene.objects.size());
  double to_planes = 0;
  for (const Object& object : scene.objects) {
    const Box box = ruler.bounds(object.shape);
    if (box.empty()) {
      to_planes = std::max(to_planes, distance(object.shape, scene.camera.position));
    } else if (std::isfinite(length(box.diagonal())) && is_finite(box.centre())) {
      boxes.push_back(box);
    }
  }

  Extent extent{scene.camera.position, to_planes};
  if (!boxes.empty()) {
    const auto width = [](const Box& box) { return length(box.diagonal()); };
    const double usual = quantile(boxes, 0.5, width);
    std::erase_if(boxes, [&](const Box& box) { return usual > 0 && width(box) > 200 * usual; });
    const auto middle = [&](int axis) {
      const auto along = [&](const Box& box) { return component(box.centre(), axis); };
      return quantile(boxes, 0.5, along);
    };
    extent.centre = {middle(0), middle(1), middle(2)};
    extent.radius = quantile(boxes, 0.9, [&](const Box& box) {
      return length(box.centre() - extent.centre) + width(box) / 2;
    });
    extent.radius = std::max(extent.radius, radius_beside_specks(scene, extent, ruler));
  }
  if (!std::isnormal(extent.radius)) extent.radius = 1;
  return extent;
}

}  // namespace raylane
