/// Boxes in, an 8-way tree out.
#pragma once

#include <span>
#include <vector>

#include "bvh/item.hpp"
#include "core/large_array.hpp"

namespace raylane::bvh {

struct Tree {
  /// No tree is deeper, whatever it is built over.
  static constexpr int deepest = 80;

  LargeArray<Node> nodes;  ///< Empty for a tree of nothing.
  Ref root{};              ///< A node.
  /// For each child of each node, the size of the leaves that a ray meets in there over its own.
  LargeArray<std::array<float, fan>> grain;
  int depth = 0;  ///< Nodes on the longest path.
};

/// A leaf's items. Its Ref has their type, and counts the earlier leaves of that type.
using LeafItems = std::span<const Item>;

/// Reorders `items`, and lists its leaves in `leaves`. Uses the threads of the current oneTBB
/// arena.
Tree build_tree(std::span<Item> items, std::vector<LeafItems>& leaves, std::size_t leaf_size = fan);

/// Calls `enter(node, child, depth)` for each child of the root, at depth 0, and so on downwards
/// where it returns true.
template <class Enter>
void walk(const Tree& tree, const Enter& enter) {
  const auto descend = [&](const auto& self, Ref top, int depth) -> void {
    const Node& node = tree.nodes[top.index()];
    for (int child = 0; child < top.count(); ++child) {
      const Ref ref = node.child[child];
      if (enter(node, child, depth) && ref.is_node()) self(self, ref, depth + 1);
    }
  };
  if (!tree.nodes.empty()) descend(descend, tree.root, 0);
}

/// Calls `visit(ref)` for every leaf.
template <class Visit>
void for_each_leaf(const Tree& tree, const Visit& visit) {
  walk(tree, [&](const Node& node, int child, int /*depth*/) {
    if (!node.child[child].is_node()) visit(node.child[child]);
    return true;
  });
}

}  // namespace raylane::bvh
