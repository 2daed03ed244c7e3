/// What the traversals report to. They take a probe as a template argument, so the empty one
/// costs nothing, and one program holds both.
#pragma once

#include <chrono>
#include <cstdint>

#include "core/counters.hpp"
#include "raylane/renderer.hpp"

namespace raylane::kernel {

struct EmptyProbe {
  void packet_test(Stage /*stage*/, int /*type*/, int /*first*/, unsigned /*live*/, int /*lanes*/) {
  }
  void ray_test(Stage /*stage*/, int /*type*/, int /*ray*/, int /*busy*/, int /*lanes*/) {}
  void lanes(Stage /*stage*/, int /*busy*/, int /*lanes*/, int /*width*/) {}
  void visit_node(int /*first*/, unsigned /*live*/) {}
  void take(Traversal /*traversal*/, int /*rays*/) {}
  void renumber(int /*first*/, const std::int32_t* /*from*/) {}
};

/// Rays are known by their index in the span. Bit i of `live` stands for ray `first` + i.
class CountingProbe {
 public:
  /// What follows is about rays of this kind, of which ray i is charged to costs[i mod period].
  void aim(KindCounters& counters, Cost* costs, int period);

  /// A packet, a ray in each lane, meets one box or one primitive of the given type.
  void packet_test(Stage stage, int type, int first, unsigned live, int lanes);
  /// One ray meets `busy` boxes or primitives, one in each lane.
  void ray_test(Stage stage, int type, int ray, int busy, int lanes);
  /// Work that belongs to no one ray: `lanes` in all, in vectors of `width`.
  void lanes(Stage stage, int busy, int lanes, int width);
  void visit_node(int first, unsigned live);
  /// A traversal takes over this many rays.
  void take(Traversal traversal, int rays);
  /// From now on ray i stands for ray `first` + `from[i]`, or for `first` + i without `from`.
  void renumber(int first, const std::int32_t* from);

 private:
  Cost& cost_of(int ray);
  void test(Stage stage, int type, LaneCount count);

  KindCounters* counters_ = nullptr;
  Cost* costs_ = nullptr;
  int period_ = 1, first_ = 0;
  const std::int32_t* from_ = nullptr;
};

/// What one thread has seen of a frame.
struct Tally {
  RayCounts rays;

  bool counting = false;
  CountingProbe probe;
  Counters counters{};
  Cost* costs = nullptr;  ///< For each ray of the block, when counting.

  bool timing = false;
  std::array<double, steps> step_seconds{};
  std::chrono::steady_clock::time_point lap_start;

  /// Charges the time since the last lap to `step`.
  void lap(Step step);
};

}  // namespace raylane::kernel
