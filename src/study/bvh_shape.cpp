#include "study/bvh_shape.hpp"

namespace raylane {

BvhShape shape_of(const Geometry& geometry) {
  BvhShape shape;
  shape.nodes = geometry.tree.nodes.size();
  shape.node_bytes = shape.nodes * sizeof(bvh::Node);
  shape.leaves_by_depth.resize(geometry.tree.depth);
  for_each_leaf(geometry, [&](Ref leaf) {
    shape.primitives_by_type[leaf.type()] += leaf.count();
    Types::with(leaf.type(), [&]<class S> { shape.leaf_bytes += sizeof(Leaf<S>); });
  });
  bvh::walk(geometry.tree, [&](const bvh::Node& node, int child, int depth) {
    const Ref ref = node.child[child];
    ++shape.children;
    if (ref.is_node()) return true;
    ++shape.leaves_by_depth[depth];
    ++shape.leaves_by_count[ref.count() - 1];
    return false;
  });
  return shape;
}

std::vector<Box> boxes_at(const Geometry& geometry, int depth, std::size_t most) {
  std::vector<Box> boxes;
  bvh::walk(geometry.tree, [&](const bvh::Node& node, int child, int level) {
    if (boxes.size() >= most) return false;
    if (level < depth && node.child[child].is_node()) return true;
    const auto corner = [&](int side) {
      const auto& b = node.bounds;
      return geometry.frame.to_world({b[0][side][child], b[1][side][child], b[2][side][child]});
    };
    boxes.push_back({corner(0), corner(1)});
    return false;
  });
  return boxes;
}

}  // namespace raylane
