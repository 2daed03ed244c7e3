/// The scanline even-odd polygon fill.
#pragma once

#include <functional>
#include <span>

#include "raster/point.hpp"
#include "raylane/scene.hpp"

namespace raylane::raster {

/// Calls `paint(y, begin, end)` for each run of cells begin ≤ x < end that is inside the closed
/// polygon and in the grid, by rising y and then x. The part outside costs nothing.
///
/// An edge is active on the rows ymin ≤ y < ymax. A cell is inside if an odd number of active edges
/// cross its row at or left of it, so polygons that share an edge neither overlap nor leave a gap.
void fill(std::span<const Point> polygon, Size grid,
          const std::function<void(int y, int begin, int end)>& paint);

}  // namespace raylane::raster
