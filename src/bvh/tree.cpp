// The second step of the BVH: collapses the binary tree into 8-way nodes, as it has planned.
#include "bvh/tree.hpp"

#include <algorithm>
#include <stdexcept>

#include "bvh/binary_tree.hpp"
#include "bvh/leaf_sizes.hpp"

namespace raylane::bvh {
namespace {

/// The subtrees that become one node's children.
struct Children {
  std::array<const BinaryNode*, fan> nodes{};
  int count = 0;
};

using Orders = std::array<std::uint32_t, 8>;

/// Adds the subtree to `children` in at most `places` pieces, and returns their Order for each
/// octant. At each binary split, a ray meets first the side that it comes from: if children 0 and 1
/// lie below a split along x and child 2 above it, the digits are 0x210 towards +x and 0x102 or
/// 0x012 towards −x.
Orders gather(const BinaryNode& node, int places, Children& children) {
  Orders orders{};
  const int low_places = node.low_places[places - 1], start = children.count;
  if (low_places == 0) {
    orders.fill(children.count);
    children.nodes[children.count++] = &node;
    return orders;
  }
  const Orders low = gather((*node.children)[0], low_places, children);
  const int low_count = children.count - start;
  const Orders high = gather((*node.children)[1], places - low_places, children);
  const int high_count = children.count - start - low_count;
  for (int octant = 0; octant < 8; ++octant) {
    orders[octant] = octant >> node.axis & 1 ? high[octant] | low[octant] << 4 * high_count
                                             : low[octant] | high[octant] << 4 * low_count;
  }
  return orders;
}

/// The 8-way nodes that `gather` makes below `node`, when that is offered as `places` children.
std::size_t count_nodes(const BinaryNode& node, int places) {
  if (!node.children) return 0;
  const int low_places = node.low_places[places - 1];
  if (low_places == 0) return 1 + count_nodes(node, fan);
  return count_nodes((*node.children)[0], low_places) +
         count_nodes((*node.children)[1], places - low_places);
}

class Collapser {
 public:
  Collapser(Tree& tree, std::vector<LeafItems>& leaves) : tree_(tree), leaves_(leaves) {}

  Ref add_node(const BinaryNode& top, int depth, LeafSizes& sizes) {
    tree_.depth = std::max(tree_.depth, depth);
    const std::size_t index = tree_.nodes.size();
    tree_.nodes.emplace_back();
    tree_.relative_leaf_size.emplace_back();

    Children children;
    Node node{};
    const Orders orders = gather(top, fan, children);
    const std::uint32_t unused = Order::of_unused(children.count);
    for (int octant = 0; octant < 8; ++octant) node.order[octant] = {orders[octant] | unused};
    for (int i = 0; i < fan; ++i) {
      const BinaryNode* child = children.nodes[i];
      const Bounds box = child ? child->box : Bounds{};
      for (int axis = 0; axis < 3; ++axis) {
        node.bounds[axis][0][i] = box.low[axis];
        node.bounds[axis][1][i] = box.high[axis];
      }
      if (!child) continue;
      LeafSizes below;
      node.child[i] =
          child->children ? add_node(*child, depth + 1, below) : add_leaf(*child, below);
      tree_.relative_leaf_size[index][i] = below.relative_to(box);
      sizes.add(below);
    }
    tree_.nodes[index] = node;
    return {Ref::node_type, index, children.count - 1};
  }

 private:
  Ref add_leaf(const BinaryNode& leaf, LeafSizes& sizes) {
    sizes = LeafSizes::of_leaf(leaf.box);
    leaves_.push_back(leaf.items);
    const int type = leaf.items[0].type();
    return {type, leaves_by_type_[type]++, int(leaf.items.size()) - 1};
  }

  Tree& tree_;
  std::vector<LeafItems>& leaves_;
  std::array<std::size_t, Ref::node_type> leaves_by_type_{};
};

}  // namespace

Tree build_tree(std::span<Item> items, std::vector<LeafItems>& leaves, std::size_t leaf_size) {
  Tree tree;
  if (items.empty()) return tree;
  NodeMemory memory;
  const BinaryNode root = build_binary_tree(items, leaf_size, memory);
  tree.nodes.reserve(1 + count_nodes(root, fan));
  tree.relative_leaf_size.reserve(tree.nodes.capacity());
  LeafSizes sizes;
  tree.root = Collapser(tree, leaves).add_node(root, 1, sizes);
  if (leaves.size() > std::size_t{1} << Ref::index_bits)
    throw std::length_error("The tree has too many leaves; use a larger leaf-size");
  return tree;
}

}  // namespace raylane::bvh
