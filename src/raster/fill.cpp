#include "raster/fill.hpp"

#include <algorithm>
#include <vector>

namespace raylane::raster {
namespace {

struct Edge {
  Point low, high;

  /// The first cell at or right of where the edge crosses row `y`. Exact: nothing accumulates.
  [[nodiscard]] std::int64_t crossing(std::int64_t y) const {
    return low.x + divide_up((y - low.y) * (high.x - low.x), high.y - low.y);
  }
};

/// The edges that are not horizontal, with the lowest last.
std::vector<Edge> edge_table(std::span<const Point> polygon) {
  std::vector<Edge> edges;
  for (std::size_t i = 0; i < polygon.size(); ++i) {
    const Point a = polygon[i], b = polygon[(i + 1) % polygon.size()];
    if (a.y != b.y) edges.push_back(a.y < b.y ? Edge{a, b} : Edge{b, a});
  }
  std::ranges::sort(edges, std::greater{}, [](const Edge& edge) { return edge.low.y; });
  return edges;
}

}  // namespace

void fill(std::span<const Point> polygon, Size grid,
          const std::function<void(int, int, int)>& paint) {
  std::vector<Edge> waiting = edge_table(polygon), active;
  if (waiting.empty()) return;

  std::vector<int> crossings;
  for (auto y = std::max<std::int64_t>(waiting.back().low.y, 0); y < grid.height; ++y) {
    for (; !waiting.empty() && waiting.back().low.y <= y; waiting.pop_back()) {
      active.push_back(waiting.back());
    }
    std::erase_if(active, [&](const Edge& edge) { return edge.high.y <= y; });
    if (active.empty()) return;  // A closed polygon has no gap between its rows.

    crossings.clear();
    for (const Edge& edge : active) {
      crossings.push_back(int(std::clamp<std::int64_t>(edge.crossing(y), 0, grid.width)));
    }
    std::ranges::sort(crossings);
    for (std::size_t i = 0; i < crossings.size(); i += 2) {
      if (crossings[i] < crossings[i + 1]) paint(int(y), crossings[i], crossings[i + 1]);
    }
  }
}

}  // namespace raylane::raster
