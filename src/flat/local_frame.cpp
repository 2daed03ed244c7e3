#include "flat/local_frame.hpp"

#include <algorithm>
#include <cmath>
#include <vector>

namespace raylane::flat {

LocalFrame::LocalFrame(const Scene& scene) : anchor(scene.camera.position) {
  std::vector<double> spans;
  const std::size_t step = scene.objects.size() / 1024 + 1;
  for (std::size_t i = 0; i < scene.objects.size(); i += step) {
    const Shape& shape = scene.objects[i].shape;
    const Box box = bounds(shape);
    const double span = box.empty() ? distance(shape, anchor)
                                    : std::max(largest_component(box.low - anchor),
                                               largest_component(box.high - anchor));
    // A plane through the camera has no distance, only rounding.
    if (std::isnormal(span) && (!box.empty() || span > 0x1p-40 * largest_component(anchor))) {
      spans.push_back(span);
    }
  }
  if (spans.empty()) return;
  const auto median = spans.begin() + (std::ssize(spans) - 1) / 2;
  std::ranges::nth_element(spans, median);
  scale = std::ldexp(1.0, -std::clamp(std::ilogb(*median), -1000, 1000));
}

}  // namespace raylane::flat
