/// The first step of the BVH: a binary tree, split by the surface area heuristic (SAH).
#pragma once

#include <array>
#include <memory_resource>
#include <span>

#include <tbb/enumerable_thread_specific.h>

#include "bvh/tree.hpp"

namespace raylane::bvh {

struct BinaryNode {
  Bounds box;
  std::span<const Item> items;                    ///< In a leaf: at most `fan`, of one type.
  std::array<BinaryNode, 2>* children = nullptr;  ///< Null for a leaf.
  int axis = 0;                                   ///< The first child is the lower along this axis.

  /// For the collapse. cost[n - 1] is the least total area of 8-way nodes with which this subtree
  /// can fill at most n places of its parent. It then gives low_places[n - 1] of those to its first
  /// child, or 0 if it is best kept in one piece.
  std::array<float, fan> cost{};
  std::array<std::uint8_t, fan> low_places{};
};

/// Holds a binary tree's nodes, in large blocks for each thread. Unlike millions of small
/// allocations, those go back to the system when they are freed.
using NodeMemory = tbb::enumerable_thread_specific<std::pmr::monotonic_buffer_resource>;

/// Reorders `items`, of which there is at least one. The depth is at most about 70, whatever
/// the input.
BinaryNode build_binary_tree(std::span<Item> items, std::size_t leaf_size, NodeMemory& memory);

}  // namespace raylane::bvh
