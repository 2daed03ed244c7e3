/// What a tree is built over: boxes, each with its owner's tags.
#pragma once

#include <bit>
#include <cstdint>
#include <limits>

#include "bvh/node.hpp"
#include "core/vec.hpp"

namespace raylane::bvh {

/// x, y, z and a spare lane: the one vector width that every processor has.
using Quad = float __attribute__((vector_size(16)));

inline Quad min(Quad a, Quad b) { return a < b ? a : b; }
inline Quad max(Quad a, Quad b) { return a > b ? a : b; }

inline Quad quad_of(const Vec3& v) { return Quad{float(v.x), float(v.y), float(v.z), 0}; }

/// Starts empty.
struct Bounds {
  static constexpr float far = std::numeric_limits<float>::infinity();
  Quad low{far, far, far, far}, high{-far, -far, -far, -far};

  void grow(const Bounds& other) {
    low = min(low, other.low);
    high = max(high, other.high);
  }
  void grow(Quad point) { grow({point, point}); }

  /// Half the surface area: in proportion to the chance that a random ray enters.
  [[nodiscard]] float area() const {
    const Quad side = high - low;
    return side[0] * side[1] + side[2] * (side[0] + side[1]);
  }
};

/// The tags ride in the box's spare lanes. A leaf holds items of one `type`.
struct Item {
  Bounds box;

  Item(const Bounds& bounds, int type, std::size_t index) : box(bounds) {
    box.low[3] = std::bit_cast<float>(normal | type);
    box.high[3] = std::bit_cast<float>(normal | std::int32_t(index));
  }

  [[nodiscard]] int type() const { return tag(box.low[3]); }
  [[nodiscard]] std::size_t index() const { return tag(box.high[3]); }
  /// Twice the centre, which orders items as well.
  [[nodiscard]] Quad middle() const { return box.low + box.high; }

 private:
  /// Keeps the spare lanes from being denormal numbers, on which arithmetic is slow.
  static constexpr std::int32_t normal = 1 << 29;
  static std::int32_t tag(float lane) { return std::bit_cast<std::int32_t>(lane) & ~normal; }
};

}  // namespace raylane::bvh
