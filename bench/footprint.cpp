#include "footprint.hpp"

#include "render/world.hpp"

namespace raylane::bench {

std::size_t tree_bytes(const Scene& scene) {
  const World world(scene);
  std::size_t bytes = world.assembly->flat->bytes();
  for (const auto& [mesh, geometry] : world.instanced) bytes += geometry->bytes();
  return bytes;
}

}  // namespace raylane::bench
