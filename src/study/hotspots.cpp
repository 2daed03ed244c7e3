#include "study/hotspots.hpp"

namespace raylane::study {
namespace {

/// Each cell's share of a step's time. Only blocks are timed, so a block's time is divided among
/// its cells: by their nodes and tests for a step that traces, and else by their pixels.
std::vector<double> shares_of_step(const Figures& f, Step step) {
  const Grid& cells = f.sight.overlap;
  std::vector<double> work(cells.values.size(), 1);
  if (const std::optional<RayKind> kind = kind_traced_in(step)) {
    for (const Map& map : f.maps) {
      if (map.heat.cost != &Cost::nodes && map.heat.cost != &Cost::primitives) continue;
      const auto layer = std::ranges::find(map.layers, kind, &Map::Layer::kind);
      if (layer == map.layers.end()) continue;
      std::ranges::transform(work, layer->cells.values, work.begin(), std::plus{});
    }
  }

  const Grid blocks(cells.picture, block_side);
  const auto block_of = [&](std::size_t cell) {
    const Region at = cells.region_of(cell);
    return blocks.cell_at(at.x, at.y);
  };
  std::vector<double> work_in(blocks.values.size());
  for (std::size_t cell = 0; cell < work.size(); ++cell) {
    work_in[block_of(cell)] += work[cell] *= cells.pixels_in(cell);
  }
  for (std::size_t cell = 0; cell < work.size(); ++cell) {
    const std::size_t block = block_of(cell);
    work[cell] *= f.time.blocks.blocks[block].step_seconds[std::size_t(step)] / work_in[block] /
                  f.time.step_seconds[std::size_t(step)].median;
  }
  return work;
}

void find_place(const Grid& cells, const std::vector<double>& shares, Hotspot& spot) {
  // A summed-area table: each entry is the share above it and to its left.
  const int stride = cells.columns + 1;
  std::vector<double> sums(std::size_t(stride) * (cells.rows + 1));
  const auto sum = [&](int x, int y) -> double& { return sums[y * stride + x]; };
  for (int y = 0; y < cells.rows; ++y) {
    for (int x = 0; x < cells.columns; ++x) {
      sum(x + 1, y + 1) = shares[y * cells.columns + x] + sum(x, y + 1) + sum(x + 1, y) - sum(x, y);
    }
  }
  const int width = (cells.columns + 2) / 3, height = (cells.rows + 2) / 3;
  for (int y = 0; y + height <= cells.rows; ++y) {
    for (int x = 0; x + width <= cells.columns; ++x) {
      const double share =
          sum(x + width, y + height) - sum(x, y + height) - sum(x + width, y) + sum(x, y);
      if (share <= spot.place_share) continue;
      const int left = x * cells.side, top = y * cells.side;
      spot.place_share = share;
      spot.place = {left, top, std::min(width * cells.side, cells.picture.width - left),
                    std::min(height * cells.side, cells.picture.height - top)};
    }
  }
}

std::vector<Hotspot::Blamed> blame(const Sight& sight, const std::vector<double>& shares) {
  std::vector<Hotspot::Blamed> all;
  all.reserve(sight.things.size());
  for (std::size_t thing = 0; thing < sight.things.size(); ++thing) all.push_back({thing, 0});
  for (std::size_t cell = 0; cell < shares.size(); ++cell) {
    all[sight.thing_in[cell]].share += shares[cell];
  }
  std::erase_if(all, [](const Hotspot::Blamed& blamed) { return blamed.share == 0; });
  std::ranges::stable_sort(all, std::greater{}, &Hotspot::Blamed::share);
  all.resize(std::min<std::size_t>(all.size(), 3));
  return all;
}

/// Of the changes that are clearly faster and shorten this step: one that harms the
/// picture least, and of those the fastest.
std::optional<std::size_t> best_change(const Figures& f, Step step) {
  const auto rank = [&](std::size_t i) {
    return std::pair(f.changes[i].effect, -f.changes[i].gain.factor);
  };
  std::optional<std::size_t> best;
  for (std::size_t i = 0; i < f.changes.size(); ++i) {
    const Change& change = f.changes[i];
    const bool helps = change.gain.is_gain() && std::ranges::count(change.shortened, step) > 0;
    if (helps && (!best || rank(i) < rank(*best))) best = i;
  }
  return best;
}

}  // namespace

std::vector<Hotspot> find_hotspots(const Figures& figures) {
  std::vector<Hotspot> spots;
  for (std::size_t i = 0; i < steps; ++i) {
    if (figures.time.share(Step(i)) >= 0.05) spots.push_back({Step(i)});
  }
  std::ranges::stable_sort(spots, std::greater{},
                           [&](const Hotspot& spot) { return figures.time.share(spot.step); });
  spots.resize(std::min<std::size_t>(spots.size(), 3));
  for (Hotspot& spot : spots) {
    const std::vector<double> shares = shares_of_step(figures, spot.step);
    find_place(figures.sight.overlap, shares, spot);
    spot.blamed = blame(figures.sight, shares);
    spot.change = best_change(figures, spot.step);
  }
  return spots;
}

}  // namespace raylane::study
