/// What one thread has seen of a frame.
#pragma once

#include <chrono>

#include "trace/probe.hpp"

namespace raylane::kernel {

struct Tally {
  RayCounts rays;

  bool counting = false;
  Probe probe;
  Counters counters{};
  Cost* costs = nullptr;  ///< For each ray of the block, when counting.

  bool timing = false;
  std::array<double, steps> step_seconds{};
  std::chrono::steady_clock::time_point lap_start;

  /// Charges the time since the last lap to `step`.
  void lap(Step step);
};

}  // namespace raylane::kernel
