#include "footprint.hpp"

#include "render/world.hpp"

namespace raylane::bench {
namespace {

std::size_t bytes_of(const BottomLevelBvh& g) {
  const auto held = [](const auto& array) { return array.capacity() * sizeof(array[0]); };
  return held(g.tree.nodes) + held(g.tree.relative_leaf_size) + held(g.unbounded) +
         held(*g.place_storage) +
         std::apply([&](const auto&... typed) { return (held(typed) + ...); }, g.leaves);
}

}  // namespace

std::size_t tree_bytes(const Scene& scene) {
  const World world(scene);
  std::set<const BottomLevelBvh*> trees;
  for (const Instance& instance : world.top_level->instances) trees.insert(instance.bvh);
  std::size_t bytes = 0;
  for (const BottomLevelBvh* tree : trees) bytes += bytes_of(*tree);
  return bytes;
}

}  // namespace raylane::bench
