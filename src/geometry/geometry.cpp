// Stages the shapes, has a tree built over their boxes, and packs its leaves.
#include "geometry/geometry.hpp"

#include <algorithm>

#include "geometry/staging.hpp"

namespace raylane {
namespace {

/// The tree's order is as good as random in the staging.
void prefetch(bvh::LeafItems items, const Staging& staging) {
  Types::with(items[0].type(), [&]<class S> {
    for (const bvh::Item& item : items) __builtin_prefetch(&staging.of<S>()[item.index()]);
  });
}

/// Appends a leaf to those of its type.
Ref pack(bvh::LeafItems items, const Staging& staging, Geometry& geometry) {
  Ref ref{};
  Types::with(items[0].type(), [&]<class S> {
    auto& leaves = std::get<Types::index<S>>(geometry.leaves);
    ref = Ref(Types::index<S>, leaves.size(), int(items.size()) - 1);
    Leaf<S> leaf;
    for (std::size_t place = 0; place < fan; ++place) {
      const Staged<S>& staged = staging.of<S>()[items[place < items.size() ? place : 0].index()];
      for (int f = 0; f < field_count<S>; ++f) leaf.fields[f][place] = staged.fields[f];
      leaf.primitive[place] = staged.primitive;
    }
    for (int place = 0; place < ref.count(); ++place) {
      geometry.places[leaf.primitive[place]] = Ref(ref.type(), ref.index(), place);
    }
    leaves.push_back(leaf);
  });
  return ref;
}

}  // namespace

Geometry::Geometry(const ShapeList& shapes, const LocalFrame& local, bool for_instances)
    : frame(local), places(shapes.primitive_count()) {
  Staging staging = stage(shapes, frame, !for_instances);
  misfits = std::move(staging.misfits);
  bounded_count = int(staging.bounded.size());

  std::vector<bvh::LeafItems> groups;
  tree = bvh::build_tree(staging.bounded, groups);
  // Room for exactly these leaves, as they are most of the memory.
  std::array<std::size_t, Types::size> counts{};
  for (const bvh::LeafItems& items : groups) ++counts[items[0].type()];
  Types::for_each(
      [&]<class S> { std::get<Types::index<S>>(leaves).reserve(counts[Types::index<S>]); });
  for (std::size_t leaf = 0; leaf < groups.size(); ++leaf) {
    if (leaf + 2 < groups.size()) prefetch(groups[leaf + 2], staging);
    pack(groups[leaf], staging, *this);
  }

  std::ranges::stable_sort(staging.unbounded, {}, &bvh::Item::type);
  for (bvh::LeafItems rest = staging.unbounded; !rest.empty();) {
    std::size_t count = 1;
    while (count < fan && count < rest.size() && rest[count].type() == rest[0].type()) ++count;
    unbounded.push_back(pack(rest.first(count), staging, *this));
    rest = rest.subspan(count);
  }

  std::ranges::fill(arrays, Array{tree.nodes.data(), sizeof(bvh::Node)});
  Types::for_each([&]<class S> {
    arrays[Types::index<S>] = {std::get<Types::index<S>>(leaves).data(), sizeof(Leaf<S>)};
  });
}

std::size_t Geometry::bytes() const {
  const auto held = [](const auto& array) { return array.capacity() * sizeof(array[0]); };
  return held(tree.nodes) + held(tree.grain) + held(unbounded) + held(places) +
         std::apply([&](const auto&... typed) { return (held(typed) + ...); }, leaves);
}

}  // namespace raylane
