/// Refusing at once a scene that would run out of memory after a long build.
#pragma once

#include "raylane/scene.hpp"

namespace raylane::system {

/// Throws a std::runtime_error that names the need and the limit, if building the scene's trees is
/// sure not to fit beside what the process already holds.
void check_memory(const Scene& scene);

}  // namespace raylane::system
