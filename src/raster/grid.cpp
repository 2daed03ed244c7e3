#include "raster/grid.hpp"

#include <algorithm>

#include "raster/fill.hpp"
#include "raster/line.hpp"

namespace raylane::raster {
namespace {

std::size_t index_of(int x, int y, Size grid) {
  return std::size_t(grid.height - 1 - y) * (grid.width + 1) + x;
}

std::string blank(Size grid) {
  std::string text(std::size_t(grid.height) * (grid.width + 1), 'x');
  for (int y = 0; y < grid.height; ++y) text[index_of(grid.width, y, grid)] = '\n';
  return text;
}

}  // namespace

std::string line_grid(Point from, Point to, Size grid) {
  std::string text = blank(grid);
  line(from, to, grid, [&](int x, int y) { text[index_of(x, y, grid)] = 'o'; });
  return text;
}

std::string fill_grid(std::span<const Point> polygon, Size grid) {
  std::string text = blank(grid);
  fill(polygon, grid, [&](int y, int begin, int end) {
    std::fill_n(&text[index_of(begin, y, grid)], end - begin, 'o');
  });
  return text;
}

}  // namespace raylane::raster
