/// Why is my picture black?
#pragma once

#include <vector>

#include "raylane/renderer.hpp"

namespace raylane {

/// Notes on what keeps light from the picture, such as a camera inside an object or a light behind
/// a wall. Each is confirmed with rays, so a room or a sky dome that is lit gets none.
[[nodiscard]] std::vector<Diagnostic> darkness_notes(const Renderer& renderer);

}  // namespace raylane
