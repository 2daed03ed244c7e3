/// What one thread has seen of a frame.
#pragma once

#include <chrono>

#include "trace/probe.hpp"
#include "trace/ray_span.hpp"

namespace raylane::kernel {

struct Tally {
  RayCounts rays;

  BlockWork block;  ///< The one in hand.
  Bounces bounces{};

  bool counting = false;
  Probe probe;
  Cost* costs = nullptr;  ///< For each kind, and then each ray of the block, when counting.
  double kept_share = 0;
  std::uint64_t seed = 0;  ///< Of the choice of rays to keep.

  bool timing = false;
  std::chrono::steady_clock::time_point lap_start;

  /// Charges the time since the last lap to `step`, and returns it.
  double lap(Step step);
  /// Keeps a random share of rays that have just been traced.
  void keep(RayKind kind, const RaySpan& traced, Query query);
};

}  // namespace raylane::kernel
