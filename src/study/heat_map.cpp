#include "study/heat_map.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <numeric>

namespace raylane::study {
namespace {

/// One value for each square of `side` pixels, row by row.
struct Grid {
  int side, columns;
  std::vector<float> values;

  Grid(Size size, int side)
      : side(side),
        columns((size.width + side - 1) / side),
        values(std::size_t(columns) * ((size.height + side - 1) / side)) {}
};

Grid costs(const Measurement& measurement, Size size, float Cost::*cost) {
  Grid grid(size, 1);
  if (measurement.pixels.size() == grid.values.size()) {
    std::ranges::transform(measurement.pixels, grid.values.begin(), std::mem_fn(cost));
  }
  return grid;
}

/// A block that the image's edge cuts short is scaled to a whole one, or it would look cheap.
Grid block_microseconds(const Measurement& measurement, Size size) {
  Grid grid(size, block_side);
  if (measurement.block_seconds.size() != grid.values.size()) return grid;
  for (int i = 0; i < std::ssize(grid.values); ++i) {
    const int width = std::min(block_side, size.width - i % grid.columns * block_side);
    const int height = std::min(block_side, size.height - i / grid.columns * block_side);
    grid.values[i] = 1e6 * measurement.block_seconds[i] * block_side * block_side / width / height;
  }
  return grid;
}

double round_up(double value) {
  if (value <= 0) return 1;
  const double decade = std::pow(10, std::floor(std::log10(value)));
  for (const double step : {1.0, 1.5, 2.0, 3.0, 4.0, 6.0, 8.0}) {
    if (step * decade >= value) return step * decade;
  }
  return 10 * decade;
}

float percentile_99(std::vector<float> values) {
  const auto at = values.begin() + std::ssize(values) * 99 / 100;
  std::ranges::nth_element(values, at);
  return *at;
}

}  // namespace

Pixel heat_colour(double share) {
  static constexpr std::array<Colour, 7> stops{{{4, 4, 16},
                                                {50, 12, 96},
                                                {120, 28, 110},
                                                {188, 55, 84},
                                                {236, 105, 38},
                                                {250, 182, 28},
                                                {252, 255, 170}}};
  const double at = std::clamp(share, 0.0, 1.0) * (stops.size() - 1);
  const std::size_t below = std::min(std::size_t(at), stops.size() - 2);
  const auto blend = [&](std::uint8_t Colour::*channel) {
    return std::uint8_t(std::lerp(stops[below].*channel, stops[below + 1].*channel, at - below));
  };
  return {blend(&Colour::r), blend(&Colour::g), blend(&Colour::b), 255};
}

HeatMap heat_map(const Measurement& measurement, Size size, const Heat& heat) {
  const Grid grid = heat.cost != nullptr ? costs(measurement, size, heat.cost)
                                         : block_microseconds(measurement, size);
  HeatMap map;
  if (grid.values.empty()) return map;
  map.mean = std::reduce(grid.values.begin(), grid.values.end(), 0.0) / grid.values.size();
  map.peak = std::ranges::max(grid.values);
  const double usual = percentile_99(grid.values);
  map.top = round_up(usual > 0 ? usual : map.peak);

  std::array<Pixel, 256> palette;
  for (int i = 0; i < 256; ++i) palette[i] = heat_colour(i / 255.0);
  const float to_index = 255.5 / map.top;
  map.pixels.reserve(std::size_t(size.width) * size.height);
  for (int y = 0; y < size.height; ++y) {
    const float* row = &grid.values[std::size_t(y / grid.side) * grid.columns];
    for (int x = 0; x < size.width; ++x) {
      map.pixels.push_back(palette[int(std::min(row[x / grid.side] * to_index, 255.0F))]);
    }
  }
  return map;
}

}  // namespace raylane::study
