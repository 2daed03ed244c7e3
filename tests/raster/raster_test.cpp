#include <algorithm>
#include <random>
#include <utility>
#include <vector>

#include "raster/fill.hpp"
#include "raster/grid.hpp"
#include "raster/line.hpp"
#include "support/catch.hpp"

using namespace raylane;
using namespace raylane::raster;

namespace {

using Cells = std::vector<std::pair<int, int>>;
using Polygon = std::vector<Point>;
using Wide = __int128;
constexpr Size grid{37, 23};
constexpr std::int64_t far = max_coordinate;

/// Within `reach` of the grid's middle.
Point random_point(std::mt19937_64& random, std::int64_t reach) {
  std::uniform_int_distribution<std::int64_t> offset(-reach, reach);
  return {std::min(far, 18 + offset(random)), std::min(far, 11 + offset(random))};
}

Cells line_cells(Point from, Point to) {
  Cells cells;
  line(from, to, grid, [&](int x, int y) { cells.emplace_back(x, y); });
  return cells;
}

/// A digital differential analyser in exact fractions: each step's point of the true line, rounded.
Cells dda_cells(Point from, Point to) {
  const std::int64_t dx = to.x - from.x, dy = to.y - from.y;
  const std::int64_t steps = std::max(std::abs(dx), std::abs(dy));
  const auto rounded = [&](Wide numerator) -> Wide {
    if (steps == 0) return 0;
    const Wide rest = 2 * (numerator % steps);
    return numerator / steps + (rest >= steps) - (rest <= -steps);
  };
  // Each step moves one cell along the longer axis, so only those near the grid can be in it.
  const std::int64_t near = std::abs(std::abs(dx) == steps ? from.x : from.y);
  Cells cells;
  for (auto i = std::max<std::int64_t>(0, near - 40); i <= std::min(steps, near + 40); ++i) {
    const Wide x = from.x + rounded(Wide(i) * dx), y = from.y + rounded(Wide(i) * dy);
    if (x >= 0 && x < grid.width && y >= 0 && y < grid.height) cells.emplace_back(x, y);
  }
  return cells;
}

Cells fill_cells(const Polygon& polygon) {
  Cells cells;
  fill(polygon, grid, [&](int y, int begin, int end) {
    for (int x = begin; x < end; ++x) cells.emplace_back(x, y);
  });
  return cells;
}

/// A point-in-polygon test of each cell by the signs of cross products, with no division.
Cells inside_cells(const Polygon& polygon) {
  Cells cells;
  for (int y = 0; y < grid.height; ++y) {
    for (int x = 0; x < grid.width; ++x) {
      bool inside = false;
      Point a = polygon.back();
      for (const Point b : polygon) {
        const Wide side = Wide(x - a.x) * (b.y - a.y) - Wide(y - a.y) * (b.x - a.x);
        inside ^= (a.y <= y && y < b.y && side >= 0) || (b.y <= y && y < a.y && side <= 0);
        a = b;
      }
      if (inside) cells.emplace_back(x, y);
    }
  }
  return cells;
}

}  // namespace

TEST_CASE("a grid has its highest row first") {
  CHECK(line_grid({0, 0}, {4, 2}, {6, 3}) == "xxxoox\nxooxxx\noxxxxx\n");
  CHECK(line_grid({1, 0}, {1, 0}, {2, 2}) == "xx\nxo\n");
  CHECK(fill_grid(Polygon{{0, 0}, {3, 0}, {0, 3}}, {4, 4}) == "xxxx\noxxx\nooxx\nooox\n");
  CHECK(fill_grid(Polygon{{0, 1}, {1, 1}, {2, 1}}, {2, 2}) == "xx\nxx\n");
}

TEST_CASE("lines in every direction paint both ends and one cell a step") {
  for (int dx = -10; dx <= 10; ++dx) {
    for (int dy = -10; dy <= 10; ++dy) {
      const Cells cells = line_cells({18, 11}, {18 + dx, 11 + dy});
      REQUIRE(int(cells.size()) == std::max(std::abs(dx), std::abs(dy)) + 1);
      REQUIRE(cells.front() == std::pair(18, 11));
      REQUIRE(cells.back() == std::pair(18 + dx, 11 + dy));
    }
  }
}

TEST_CASE("clipped lines agree with a DDA") {
  const auto reach = GENERATE(as<std::int64_t>{}, 10, 40, 1000, far);
  std::mt19937_64 random(reach);
  int visible = 0;
  for (int i = 0; i < 2000; ++i) {
    // Long lines would nearly all miss the grid, so every other one is aimed through it.
    const Point from = random_point(random, reach), through = random_point(random, 20);
    const Point to = i % 2 == 0 ? random_point(random, reach)
                                : Point{std::clamp(2 * through.x - from.x, -far, far),
                                        std::clamp(2 * through.y - from.y, -far, far)};
    CAPTURE(from.x, from.y, to.x, to.y);
    const Cells cells = line_cells(from, to);
    REQUIRE(cells == dda_cells(from, to));
    visible += cells.empty() ? 0 : 1;
  }
  CHECK(visible > 500);
}

TEST_CASE("the largest coordinates do not overflow") {
  const std::int64_t edges[] = {-far, -far + 1, 0, far - 1, far};
  Polygon corners;
  for (const auto x : edges) {
    for (const auto y : edges) corners.push_back({x, y});
  }
  for (const Point a : corners) {
    for (const Point b : corners) {
      REQUIRE(line_cells(a, b) == dda_cells(a, b));
      REQUIRE(fill_cells({a, b, {far, -far}}) == inside_cells({a, b, {far, -far}}));
    }
  }
}

TEST_CASE("fills agree with a point-in-polygon test") {
  const auto reach = GENERATE(as<std::int64_t>{}, 4, 12, 40, far);
  std::mt19937_64 random(reach);
  int visible = 0;
  for (int i = 0; i < 300; ++i) {
    Polygon polygon(3 + i % 9);
    for (Point& point : polygon) point = random_point(random, random() % 3 == 0 ? 12 : reach);
    CAPTURE(reach, i);
    const Cells cells = fill_cells(polygon);
    REQUIRE(cells == inside_cells(polygon));
    visible += cells.empty() ? 0 : 1;
  }
  CHECK(visible > 200);
}

TEST_CASE("the middle of a self-crossing star is outside") {
  const std::string text =
      fill_grid(Polygon{{0, 0}, {50, 99}, {99, 0}, {0, 50}, {99, 50}}, {100, 100});
  const auto cell = [&](int x, int y) { return text[(99 - y) * 101 + x]; };
  CHECK(cell(50, 80) == 'o');
  CHECK(cell(15, 48) == 'o');
  CHECK(cell(50, 40) == 'x');
}

TEST_CASE("triangles around a point tile their rectangle") {
  std::mt19937_64 random(1);
  const Polygon rectangle{{2, -5}, {33, -5}, {33, 22}, {2, 22}};
  Cells whole = fill_cells(rectangle);
  std::ranges::sort(whole);
  for (int i = 0; i < 50; ++i) {
    const Point hub = random_point(random, 10);
    Cells parts;
    for (int side = 0; side < 4; ++side) {
      const Cells part = fill_cells({hub, rectangle[side], rectangle[(side + 1) % 4]});
      parts.insert(parts.end(), part.begin(), part.end());
    }
    std::ranges::sort(parts);
    REQUIRE(parts == whole);
  }
}
