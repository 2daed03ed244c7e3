/// The first step of the BVH: a binary tree, split by the surface area heuristic (SAH).
#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <limits>
#include <memory>
#include <span>

#include "flat/primitives.hpp"

namespace raylane::flat {

/// x, y, z and a spare lane: the one vector width that every processor has.
using Quad = float __attribute__((vector_size(16)));

struct Bounds {
  static constexpr float far = std::numeric_limits<float>::infinity();
  Quad low{far, far, far, far}, high{-far, -far, -far, -far};

  void grow(Quad other_low, Quad other_high) {
    low = low < other_low ? low : other_low;
    high = high > other_high ? high : other_high;
  }
  void grow(const Bounds& other) { grow(other.low, other.high); }

  /// Half the surface area: in proportion to the chance that a random ray enters.
  [[nodiscard]] float area() const {
    const Quad side = high - low;
    return side[0] * side[1] + side[2] * (side[0] + side[1]);
  }
};

/// A primitive while the tree is built. The box's spare lanes say which one it is.
struct Item {
  Bounds box;

  /// `staged` is its index among the primitives of its type.
  Item(const Bounds& bounds, std::int32_t primitive, int type, std::size_t staged) : box(bounds) {
    box.low[3] = std::bit_cast<float>(normal | primitive);
    box.high[3] = std::bit_cast<float>(normal | type << Ref::index_bits | std::int32_t(staged));
  }

  [[nodiscard]] std::int32_t primitive() const { return payload(box.low[3]); }
  [[nodiscard]] int type() const { return payload(box.high[3]) >> Ref::index_bits; }
  [[nodiscard]] std::size_t staged() const {
    return payload(box.high[3]) & ((1 << Ref::index_bits) - 1);
  }
  /// Twice the centre, which orders items as well.
  [[nodiscard]] Quad middle() const { return box.low + box.high; }

 private:
  /// Keeps the spare lanes from being denormal numbers, on which arithmetic is slow.
  static constexpr std::int32_t normal = 1 << 29;
  static std::int32_t payload(float lane) { return std::bit_cast<std::int32_t>(lane) & ~normal; }
};

struct BinaryNode {
  Bounds box;
  std::span<const Item> items;  ///< In a leaf: at most `fan`, of one type.
  std::unique_ptr<std::array<BinaryNode, 2>> children;
  int axis = 0;  ///< The first child is the lower along this axis.

  /// For the collapse. cost[n - 1] is the least total area of 8-way nodes with which this subtree
  /// can be offered as at most n children; it then gives first_share[n - 1] of them to its first
  /// child, or 0 if it is best kept in one piece.
  std::array<float, fan> cost{};
  std::array<std::uint8_t, fan> first_share{};
};

/// Reorders `items`, of which there is at least one. The depth is at most about 70, whatever
/// the input.
BinaryNode build_binary_tree(std::span<Item> items);

}  // namespace raylane::flat
