/// The one figure that the public API does not give.
#pragma once

#include <cstddef>

#include "raylane/scene.hpp"

namespace raylane::bench {

/// The size of our tree with its primitives. Builds it, on all threads.
std::size_t tree_bytes(const Scene& scene);

}  // namespace raylane::bench
