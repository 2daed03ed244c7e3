/// Where in the picture the work went, as colours.
#pragma once

#include <array>
#include <string_view>
#include <vector>

#include "core/block.hpp"
#include "core/counters.hpp"
#include "raylane/renderer.hpp"

namespace raylane::study {

/// One thing that a heat map can show.
struct Heat {
  std::string_view key, title, unit;
  float Cost::*cost;  ///< Null for time.

  /// How the frame must be measured.
  [[nodiscard]] constexpr Measurement::Mode mode() const {
    return cost != nullptr ? Measurement::Mode::count : Measurement::Mode::time;
  }
};

inline constexpr std::array<Heat, 4> heats{{
    {"nodes", "Nodes visited", "nodes a pixel", &Cost::nodes},
    {"primitives", "Primitives tested", "tests a pixel", &Cost::primitives},
    {"idle_lanes", "Idle lanes", "lanes a pixel", &Cost::idle_lanes},
    {"time", "Time a tile", "microseconds", nullptr},
}};

struct HeatMap {
  std::vector<Pixel> pixels;  ///< Row by row.
  /// The scale runs from 0 to this round number, which covers 99% of the values: a few outliers
  /// neither darken the map nor make a live one flicker.
  double top = 1;
  double mean = 0, peak = 0;
};

/// `size` is the measured frame's. What was not measured is drawn as zero.
HeatMap heat_map(const Measurement& measurement, Size size, const Heat& heat);

/// The colour at `share`, from 0 to 1, of the way up the scale. Its lightness rises steadily, so
/// that it reads without colour vision.
Pixel heat_colour(double share);

}  // namespace raylane::study
