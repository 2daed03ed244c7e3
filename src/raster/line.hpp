/// Bresenham's line algorithm, for all eight octants.
#pragma once

#include <algorithm>
#include <cstdlib>
#include <utility>

#include "raster/point.hpp"
#include "raylane/scene.hpp"

namespace raylane::raster {

/// A line's course along one axis of a grid.
struct Course {
  std::int64_t start, sign, length;
  std::int64_t enter, leave;  ///< The first and last distance from `start` that is in the grid.

  Course(std::int64_t from, std::int64_t to, std::int64_t cells)
      : start(from),
        sign(to < from ? -1 : 1),
        length(std::abs(to - from)),
        enter(std::max<std::int64_t>(0, sign > 0 ? -from : from - (cells - 1))),
        leave(std::min(length, sign > 0 ? cells - 1 - from : from)) {}

  [[nodiscard]] int at(std::int64_t distance) const { return int(start + sign * distance); }
};

/// Calls `paint(x, y)` for each cell of the line that lies in the grid, in order from `from` to
/// `to`. The part outside costs nothing. A line midway between two cells takes the one nearer `to`.
template <class Paint>
void line(Point from, Point to, Size grid, Paint&& paint) {
  Course along(from.x, to.x, grid.width), across(from.y, to.y, grid.height);
  if (along.enter > along.leave || across.enter > across.leave) return;
  const bool steep = across.length > along.length;
  if (steep) std::swap(along, across);

  // After i steps along, the line has gone ⌊(i·rise + run/2) / run⌋ across. Both lengths are
  // doubled to keep the half an integer. Solving for i gives the steps that are in the grid.
  const std::int64_t rise = 2 * across.length, run = 2 * std::max<std::int64_t>(along.length, 1);
  std::int64_t first = along.enter, last = along.leave;
  if (rise > 0) {
    const auto step_reaching = [&](std::int64_t j) { return divide_up(j * run - run / 2, rise); };
    first = std::max(first, step_reaching(across.enter));
    last = std::min(last, step_reaching(across.leave + 1) - 1);
  }
  if (first > last) return;

  // Bresenham's loop keeps that quotient and its remainder up to date by additions alone.
  std::int64_t j = (first * rise + run / 2) / run, error = (first * rise + run / 2) % run;
  for (std::int64_t i = first; i <= last; ++i) {
    if (steep) {
      paint(across.at(j), along.at(i));
    } else {
      paint(along.at(i), across.at(j));
    }
    error += rise;
    if (error >= run) {
      error -= run;
      ++j;
    }
  }
}

}  // namespace raylane::raster
