#include "flat/binary_tree.hpp"

#include <algorithm>
#include <optional>

#include <tbb/parallel_invoke.h>

namespace raylane::flat {
namespace {

/// Below this depth splits only halve, so that no spacing of objects makes the tree deep.
constexpr int deepest_sah_split = 40;
/// Above this many items, trying the longest axis alone gives as good a tree in less time.
constexpr std::size_t few_items = 256;
constexpr std::size_t items_for_a_task = 4096;

using QuadIndex = std::int32_t __attribute__((vector_size(16)));

/// A leaf's test costs the same for 1 primitive as for 8.
std::size_t vectors_for(std::size_t count) { return (count + fan - 1) / fan; }

int longest_axis(const Bounds& box) {
  const Quad side = box.high - box.low;
  return side[0] >= side[1] && side[0] >= side[2] ? 0 : side[1] >= side[2] ? 1 : 2;
}

/// Moves the items for which `is_first` holds to the front, and counts them. It swaps without a
/// branch, since the outcome is as unpredictable as a coin.
template <class Predicate>
std::size_t partition(std::span<Item> items, Predicate is_first) {
  std::size_t count = 0;
  for (Item& place : items) {
    const Item item = place;
    place = items[count];
    items[count] = item;
    count += is_first(item);
  }
  return count;
}

struct Split {
  int axis = 0;
  std::size_t first_count = 0;
};

/// Sorts the items into bins along one axis or all three, and splits between the two bins where
/// area × cost, summed over both sides, is least. Fails if all centres fall into one bin.
template <int Bins, int Axes>
std::optional<Split> split_by_area(std::span<Item> items, const Bounds& middles) {
  const Quad side = middles.high - middles.low;
  const Quad scale = side > 0x1p-100F ? (Bins - 0.001F) / side : Quad{};
  const auto bins_of = [&](const Item& item) {
    return __builtin_convertvector((item.middle() - middles.low) * scale, QuadIndex);
  };
  const int first_axis = Axes == 1 ? longest_axis(middles) : 0;

  Bounds boxes[Axes][Bins];
  std::uint32_t counts[Axes][Bins]{};
  for (const Item& item : items) {
    const QuadIndex bins = bins_of(item);
    for (int a = 0; a < Axes; ++a) {
      boxes[a][bins[first_axis + a]].grow(item.box);
      ++counts[a][bins[first_axis + a]];
    }
  }

  float least = Bounds::far;
  int axis = 0, border = 0;
  for (int a = 0; a < Axes; ++a) {
    float area_above[Bins];
    Bounds above, below;
    for (int bin = Bins - 1; bin > 0; --bin) {
      above.grow(boxes[a][bin]);
      area_above[bin] = above.area();
    }
    std::size_t count = 0;
    for (int bin = 1; bin < Bins; ++bin) {
      below.grow(boxes[a][bin - 1]);
      count += counts[a][bin - 1];
      // An empty side gives ∞ × 0, which is never less.
      const float cost = below.area() * float(vectors_for(count)) +
                         area_above[bin] * float(vectors_for(items.size() - count));
      if (cost < least) std::tie(least, axis, border) = std::tuple(cost, first_axis + a, bin);
    }
  }
  if (border == 0) return std::nullopt;
  return Split{axis, partition(items, [&](const Item& i) { return bins_of(i)[axis] < border; })};
}

Split split_in_half(std::span<Item> items, const Bounds& middles) {
  const int axis = longest_axis(middles);
  const std::size_t half = vectors_for(items.size() / 2) * fan;
  std::ranges::nth_element(items, items.begin() + std::ptrdiff_t(half), {},
                           [&](const Item& item) { return item.middle()[axis]; });
  return {axis, half};
}

/// Nothing if the items make a leaf.
std::optional<Split> choose_split(std::span<Item> items, int depth) {
  if (items.size() <= 2 * fan) {
    const auto like_first = [type = items[0].type()](const Item& i) { return i.type() == type; };
    if (!std::ranges::all_of(items, like_first)) return Split{0, partition(items, like_first)};
    if (items.size() <= fan) return std::nullopt;
  }
  Bounds middles;
  for (const Item& item : items) middles.grow(item.middle(), item.middle());
  std::optional<Split> split;
  if (depth < deepest_sah_split) {
    split = items.size() > few_items ? split_by_area<32, 1>(items, middles)
                                     : split_by_area<16, 3>(items, middles);
  }
  return split ? split : split_in_half(items, middles);
}

/// Finds the cheapest way to regroup the subtree into 8-way nodes, from its children's.
void plan_collapse(BinaryNode& node) {
  const auto& [first, second] = *node.children;
  for (int n = 2; n <= fan; ++n) {
    node.cost[n - 1] = Bounds::far;
    for (int share = 1; share < n; ++share) {
      const float cost = first.cost[share - 1] + second.cost[n - share - 1];
      if (cost < node.cost[n - 1]) {
        node.cost[n - 1] = cost;
        node.first_share[n - 1] = share;
      }
    }
  }
  node.cost[0] = node.box.area() + node.cost[fan - 1];
  for (int n = 2; n < fan; ++n) {
    if (node.cost[0] < node.cost[n - 1]) {
      node.cost[n - 1] = node.cost[0];
      node.first_share[n - 1] = 0;
    }
  }
}

void build(BinaryNode& node, std::span<Item> items, int depth) {
  node.items = items;
  const std::optional<Split> split = choose_split(items, depth);
  if (!split) {
    for (const Item& item : items) node.box.grow(item.box);
    return;
  }
  node.axis = split->axis;
  node.children = std::make_unique<std::array<BinaryNode, 2>>();
  auto& children = *node.children;
  const auto first = [&] { build(children[0], items.first(split->first_count), depth + 1); };
  const auto second = [&] { build(children[1], items.subspan(split->first_count), depth + 1); };
  if (items.size() > items_for_a_task) {
    tbb::parallel_invoke(first, second);
  } else {
    first();
    second();
  }
  for (const BinaryNode& child : children) node.box.grow(child.box);
  plan_collapse(node);
}

}  // namespace

BinaryNode build_binary_tree(std::span<Item> items) {
  BinaryNode root;
  build(root, items, 0);
  return root;
}

}  // namespace raylane::flat
