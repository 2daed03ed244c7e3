/// An axis-aligned box in float64.
#pragma once

#include <algorithm>
#include <limits>

#include "core/vec.hpp"

namespace raylane {

/// Starts empty.
struct Box {
  static constexpr double far = std::numeric_limits<double>::infinity();
  Vec3 low{far, far, far};
  Vec3 high{-far, -far, -far};

  static Box around(const Vec3& centre, const Vec3& half) { return {centre - half, centre + half}; }

  [[nodiscard]] bool empty() const { return !(low.x <= high.x); }
  [[nodiscard]] Vec3 centre() const { return (low + high) * 0.5; }
  [[nodiscard]] Vec3 diagonal() const { return high - low; }

  /// A lower bound on the distance to `point`; not above 0 if the point is inside.
  [[nodiscard]] double gap_to(const Vec3& point) const {
    const Vec3 below = low - point, above = point - high;
    return std::max({below.x, below.y, below.z, above.x, above.y, above.z});
  }

  /// How far it reaches from `point`, along any one axis.
  [[nodiscard]] double reach_from(const Vec3& point) const {
    return std::max(largest_component(low - point), largest_component(high - point));
  }

  Box& grow(const Box& other) {
    low = {std::min(low.x, other.low.x), std::min(low.y, other.low.y),
           std::min(low.z, other.low.z)};
    high = {std::max(high.x, other.high.x), std::max(high.y, other.high.y),
            std::max(high.z, other.high.z)};
    return *this;
  }
  Box& grow(const Vec3& point) { return grow(Box{point, point}); }
};

}  // namespace raylane
