/// A scene's shapes, ready to trace: SoA leaves under an 8-way BVH.
#pragma once

#include <cstdint>
#include <vector>

#include "flat/local_frame.hpp"
#include "flat/primitives.hpp"
#include "raylane/diagnostic.hpp"

namespace raylane::flat {

struct alignas(64) Node {
  /// [axis][low, high][child]. An unused child's box is inside out, so nothing enters it.
  float bounds[3][2][fan];
  Ref child[fan];
  /// For each octant of directions (bit k set: negative along axis k), the children from near to
  /// far. One hexadecimal digit each, from the lowest: 8 + the child, and 0 after the last.
  std::uint32_t order[8];
};

struct Geometry {
  /// Expects a scene that `repair` has passed. Uses the threads of the current oneTBB arena.
  explicit Geometry(const Scene& scene);

  LocalFrame frame;
  Types::Vectors<Leaf> leaves;
  std::vector<Node> nodes;     ///< The root is first. Empty if nothing has bounds.
  std::vector<Ref> unbounded;  ///< Leaves outside the BVH, which every ray is tested against.
  int depth = 0;               ///< Nodes on the longest path.
  int bounded_count = 0;       ///< Primitives in the BVH.
  float typical_size = 0;      ///< The median of their boxes' longest sides.
  Vec3f centre{};              ///< The median of their boxes' centres.
  float radius = 0;            ///< The median distance of those from it.

  /// The number of each object's first primitive, and then the total. Empty without meshes, when
  /// the two are numbered alike.
  std::vector<std::int32_t> first_primitive;
  std::int32_t primitive_count = 0;
  std::vector<Diagnostic> warnings;

  template <class S>
  [[nodiscard]] const Leaf<S>& leaf(Ref ref) const {
    return std::get<Types::index<S>>(leaves)[ref.index()];
  }
  [[nodiscard]] std::size_t object_of(std::int32_t primitive) const;
  [[nodiscard]] std::size_t bytes() const;
};

/// Calls `visit(ref)` for every leaf of the BVH.
template <class Visit>
void for_each_bounded_leaf(const Geometry& geometry, const Visit& visit) {
  for (const Node& node : geometry.nodes) {
    for (std::uint32_t order = node.order[0]; order != 0; order >>= 4) {
      if (!node.child[order & 7].is_node()) visit(node.child[order & 7]);
    }
  }
}

template <class Visit>
void for_each_leaf(const Geometry& geometry, const Visit& visit) {
  for (const Ref leaf : geometry.unbounded) visit(leaf);
  for_each_bounded_leaf(geometry, visit);
}

}  // namespace raylane::flat
