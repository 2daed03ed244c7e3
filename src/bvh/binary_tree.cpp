#include "bvh/binary_tree.hpp"

#include <algorithm>
#include <optional>

#include <tbb/parallel_invoke.h>

#include "core/thresholds.hpp"

namespace raylane::bvh {
namespace {

/// Below this depth splits only halve, so that no spacing of objects makes the tree deep.
constexpr int deepest_sah_split = 40;
/// From twice this many items, about this many are enough to choose a split.
constexpr std::size_t sample_items = 8192;
constexpr std::size_t items_for_a_task = 4096;

using QuadIndex = std::int32_t __attribute__((vector_size(16)));

/// A leaf's test costs the same for 1 primitive as for 8.
std::size_t vectors_for(std::size_t count) { return (count + fan - 1) / fan; }

int largest_of_three(Quad a) { return a[0] >= a[1] && a[0] >= a[2] ? 0 : a[1] >= a[2] ? 1 : 2; }

Bounds middles_of(std::span<const Item> items, std::size_t step) {
  Bounds middles;
  for (std::size_t i = 0; i < items.size(); i += step) middles.grow(items[i].middle());
  return middles;
}

/// Lane i is `boxes[i].area()`.
Quad areas(const Bounds (&boxes)[3]) {
  const Quad a = boxes[0].high - boxes[0].low, b = boxes[1].high - boxes[1].low;
  const Quad c = boxes[2].high - boxes[2].low;
  const Quad xy = __builtin_shufflevector(a, b, 0, 4, 1, 5),
             zw = __builtin_shufflevector(a, b, 2, 6, 3, 7);
  const Quad x = __builtin_shufflevector(xy, c, 0, 1, 4, 4),
             y = __builtin_shufflevector(xy, c, 2, 3, 5, 5);
  const Quad z = __builtin_shufflevector(zw, c, 0, 1, 6, 6);
  return x * y + z * (x + y);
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

/// Odd, so as not to fall in step with a mesh's quads.
std::size_t sample_step(std::span<const Item> items) { return items.size() / sample_items | 1; }

/// Sorts a sample of the items into bins along each axis, and splits between the two bins where
/// area × cost, summed over both sides, is least. Fails if all centres fall into one bin.
template <int Bins>
std::optional<Split> split_by_area(std::span<Item> items) {
  const std::size_t step = sample_step(items);
  const Bounds middles = middles_of(items, step);
  const Quad side = middles.high - middles.low;
  const Quad scale = side > 0x1p-100F ? (Bins - 0.001F) / side : Quad{};
  const auto place_of = [&](const Item& item) { return (item.middle() - middles.low) * scale; };

  Bounds boxes[Bins][3];
  QuadIndex counts[Bins]{};
  for (std::size_t i = 0; i < items.size(); i += step) {
    const QuadIndex bins = __builtin_convertvector(place_of(items[i]), QuadIndex);
    for (int axis = 0; axis < 3; ++axis) {
      boxes[bins[axis]][axis].grow(items[i].box);
      ++counts[bins[axis]][axis];
    }
  }

  // Each lane sweeps one axis.
  struct Side {
    Bounds box[3];
    QuadIndex count{};

    /// An empty side costs ∞ × 0, which is never least.
    Quad cost_with(const Bounds (&bin)[3], QuadIndex more) {
      for (int axis = 0; axis < 3; ++axis) box[axis].grow(bin[axis]);
      count += more;
      return areas(box) * __builtin_convertvector((count + (fan - 1)) >> 3, Quad);
    }
  } above, below;
  Quad cost_above[Bins], least = Quad{} + Bounds::far, borders{};
  for (int bin = Bins - 1; bin > 0; --bin)
    cost_above[bin] = above.cost_with(boxes[bin], counts[bin]);
  for (int bin = 1; bin < Bins; ++bin) {
    const Quad cost = below.cost_with(boxes[bin - 1], counts[bin - 1]) + cost_above[bin];
    borders = cost < least ? Quad{} + float(bin) : borders;
    least = min(cost, least);
  }
  const int axis = largest_of_three(-least);
  if (borders[axis] == 0) return std::nullopt;
  const auto is_below = [&](const Item& item) { return (place_of(item) < borders)[axis] != 0; };
  return Split{axis, partition(items, is_below)};
}

Split split_in_half(std::span<Item> items) {
  const Bounds middles = middles_of(items, 1);
  const int axis = largest_of_three(middles.high - middles.low);
  const std::size_t half =
      items.size() > fan ? vectors_for(items.size() / 2) * fan : items.size() / 2;
  std::ranges::nth_element(items, items.begin() + std::ptrdiff_t(half), {},
                           [&](const Item& item) { return item.middle()[axis]; });
  return {axis, half};
}

/// Nothing if the items make a leaf.
std::optional<Split> choose_split(std::span<Item> items, std::size_t leaf_size, int depth) {
  if (items.size() <= 2 * fan) {
    const auto like_first = [type = items[0].type()](const Item& i) { return i.type() == type; };
    if (!std::ranges::all_of(items, like_first)) return Split{0, partition(items, like_first)};
    if (items.size() <= leaf_size) return std::nullopt;
  }
  std::optional<Split> split;
  if (thresholds.split_by_area && depth < deepest_sah_split && items.size() > fan) {
    split = items.size() > 256  ? split_by_area<32>(items)
            : items.size() > 64 ? split_by_area<16>(items)
                                : split_by_area<8>(items);
  }
  return split ? split : split_in_half(items);
}

/// Finds the cheapest way to regroup the subtree into 8-way nodes, from its children's.
void plan_collapse(BinaryNode& node) {
  const auto& [first, second] = *node.children;
  for (int n = 2; n <= fan; ++n) {
    node.cost[n - 1] = Bounds::far;
    for (int low = 1; low < n; ++low) {
      const float cost = first.cost[low - 1] + second.cost[n - low - 1];
      if (cost < node.cost[n - 1]) {
        node.cost[n - 1] = cost;
        node.low_places[n - 1] = low;
      }
    }
  }
  node.cost[0] = node.box.area() + node.cost[fan - 1];
  for (int n = 2; n < fan; ++n) {
    if (node.cost[0] < node.cost[n - 1]) {
      node.cost[n - 1] = node.cost[0];
      node.low_places[n - 1] = 0;
    }
  }
}

/// `own_memory` is this thread's part of `memory`.
void build(BinaryNode& node, std::span<Item> items, std::size_t leaf_size, int depth,
           NodeMemory& memory, std::pmr::polymorphic_allocator<> own_memory) {
  node.items = items;
  const std::optional<Split> split = choose_split(items, leaf_size, depth);
  if (!split) {
    for (const Item& item : items) node.box.grow(item.box);
    return;
  }
  node.axis = split->axis;
  node.children = own_memory.new_object<std::array<BinaryNode, 2>>();
  auto& children = *node.children;
  const std::span<Item> sides[]{items.first(split->first_count), items.subspan(split->first_count)};
  const auto build_side = [&](int side, std::pmr::polymorphic_allocator<> of_thread) {
    build(children[side], sides[side], leaf_size, depth + 1, memory, of_thread);
  };
  if (items.size() > items_for_a_task) {
    tbb::parallel_invoke([&] { build_side(0, &memory.local()); },
                         [&] { build_side(1, &memory.local()); });
  } else {
    build_side(0, own_memory);
    build_side(1, own_memory);
  }
  for (const BinaryNode& child : children) node.box.grow(child.box);
  plan_collapse(node);
}

}  // namespace

BinaryNode build_binary_tree(std::span<Item> items, std::size_t leaf_size, NodeMemory& memory) {
  BinaryNode root;
  build(root, items, leaf_size, 0, memory, &memory.local());
  return root;
}

}  // namespace raylane::bvh
