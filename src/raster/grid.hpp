/// A line or a polygon as text: `o` for a painted cell and `x` for the rest, one row a line, with
/// the highest y first.
#pragma once

#include <span>
#include <string>

#include "raster/point.hpp"
#include "raylane/scene.hpp"

namespace raylane::raster {

std::string line_grid(Point from, Point to, Size grid);

std::string fill_grid(std::span<const Point> polygon, Size grid);

}  // namespace raylane::raster
