#include "footprint.hpp"

#include "render/world.hpp"

namespace raylane::bench {

std::size_t tree_bytes(const Scene& scene) { return World(scene).geometry->bytes(); }

}  // namespace raylane::bench
