// The second step of the BVH: collapses the binary tree into 8-way nodes and packs the leaves.
#include "flat/geometry.hpp"

#include <algorithm>

#include "flat/binary_tree.hpp"
#include "flat/staging.hpp"

namespace raylane::flat {
namespace {

class Packer {
 public:
  Packer(Geometry& geometry, const Staging& staging) : geometry_(geometry), staging_(staging) {}

  /// Makes room for exactly the leaves under `root`, as these are most of the memory.
  void reserve(const BinaryNode& root) {
    std::array<std::size_t, Types::size> counts{};
    count_leaves(root, counts);
    Types::for_each([&]<class S> { leaves<S>().reserve(leaves<S>().size() + counts[index<S>]); });
  }

  Ref add_leaf(std::span<const Item> items) {
    Ref ref{};
    Types::with(items[0].type(), [&]<class S> {
      ref = Ref(index<S>, leaves<S>().size(), int(items.size()) - 1);
      Leaf<S>& leaf = leaves<S>().emplace_back();
      for (std::size_t place = 0; place < fan; ++place) {
        const Item& item = items[place < items.size() ? place : 0];
        const auto& fields = std::get<index<S>>(staging_.primitives)[item.staged()].fields;
        for (int f = 0; f < field_count<S>; ++f) leaf.fields[f][place] = fields[f];
        leaf.primitive[place] = item.primitive();
      }
    });
    return ref;
  }

  Ref add_node(const BinaryNode& top, int depth) {
    geometry_.depth = std::max(geometry_.depth, depth);
    const std::size_t index = geometry_.nodes.size();
    geometry_.nodes.emplace_back();

    Children children;
    Node node{};
    std::ranges::copy(gather(top, fan, children), node.order);
    for (int i = 0; i < fan; ++i) {
      const BinaryNode* child = children.nodes[i];
      const Bounds box = child ? child->box : Bounds{};
      for (int axis = 0; axis < 3; ++axis) {
        node.bounds[axis][0][i] = box.low[axis];
        node.bounds[axis][1][i] = box.high[axis];
      }
      if (!child) continue;
      node.child[i] = child->children ? add_node(*child, depth + 1) : add_leaf(child->items);
    }
    geometry_.nodes[index] = node;
    return {Ref::node_type, index, children.count - 1};
  }

 private:
  template <class S>
  static constexpr int index = Types::index<S>;

  struct Children {
    std::array<const BinaryNode*, fan> nodes{};
    int count = 0;
  };
  using Orders = std::array<std::uint32_t, 8>;

  template <class S>
  std::vector<Leaf<S>>& leaves() {
    return std::get<index<S>>(geometry_.leaves);
  }

  static void count_leaves(const BinaryNode& node, std::array<std::size_t, Types::size>& counts) {
    if (!node.children) {
      ++counts[node.items[0].type()];
      return;
    }
    for (const BinaryNode& child : *node.children) count_leaves(child, counts);
  }

  /// Adds the subtree to `children` in at most `places` pieces, and returns their orders. At each
  /// binary split, a ray meets first the side that it comes from.
  static Orders gather(const BinaryNode& node, int places, Children& children) {
    Orders orders{};
    const int share = node.first_share[places - 1], start = children.count;
    if (share == 0) {
      orders.fill(8 + children.count);
      children.nodes[children.count++] = &node;
      return orders;
    }
    const Orders low = gather((*node.children)[0], share, children);
    const int low_count = children.count - start;
    const Orders high = gather((*node.children)[1], places - share, children);
    const int high_count = children.count - start - low_count;
    for (int octant = 0; octant < 8; ++octant) {
      orders[octant] = octant >> node.axis & 1 ? high[octant] | low[octant] << 4 * high_count
                                               : low[octant] | high[octant] << 4 * low_count;
    }
    return orders;
  }

  Geometry& geometry_;
  const Staging& staging_;
};

/// Of a sample of the items.
template <class Measure>
float median(std::span<const Item> items, const Measure& measure) {
  std::vector<float> values;
  for (std::size_t i = 0; i < items.size(); i += items.size() / 1024 + 1) {
    values.push_back(measure(items[i]));
  }
  const auto middle = values.begin() + std::ssize(values) / 2;
  std::ranges::nth_element(values, middle);
  return *middle;
}

}  // namespace

Geometry::Geometry(const Scene& scene) : frame(scene) {
  Staging staging = stage(scene, *this);
  Packer packer(*this, staging);

  std::ranges::stable_sort(staging.unbounded, {}, &Item::type);
  for (std::span<const Item> rest = staging.unbounded; !rest.empty();) {
    std::size_t count = 1;
    while (count < fan && count < rest.size() && rest[count].type() == rest[0].type()) ++count;
    unbounded.push_back(packer.add_leaf(rest.first(count)));
    rest = rest.subspan(count);
  }

  if (staging.bounded.empty()) return;
  bounded_count = int(staging.bounded.size());
  typical_size = median(staging.bounded, [](const Item& item) {
    const Quad side = item.box.high - item.box.low;
    return std::max({side[0], side[1], side[2]});
  });
  const auto middle = [&](int axis) {
    return median(staging.bounded, [&](const Item& item) { return item.middle()[axis] / 2; });
  };
  centre = {middle(0), middle(1), middle(2)};
  radius = median(staging.bounded, [&](const Item& item) {
    const Quad twice = item.middle();
    return length(Vec3f{twice[0], twice[1], twice[2]} * 0.5F - centre);
  });

  const BinaryNode root = build_binary_tree(staging.bounded);
  packer.reserve(root);
  packer.add_node(root, 1);
  nodes.shrink_to_fit();
}

std::size_t Geometry::object_of(std::int32_t primitive) const {
  if (first_primitive.empty()) return primitive;
  return std::ranges::upper_bound(first_primitive, primitive) - first_primitive.begin() - 1;
}

std::size_t Geometry::bytes() const {
  const auto held = []<class T>(const std::vector<T>& v) { return v.capacity() * sizeof(T); };
  return held(nodes) + held(unbounded) + held(first_primitive) +
         std::apply([&](const auto&... typed) { return (held(typed) + ...); }, leaves);
}

}  // namespace raylane::flat
