/// What the traversals report to while a frame is counted. Otherwise they get a null pointer, which
/// they look at once for a loop and not once for a test.
#pragma once

#include <cstdint>

#include "core/counters.hpp"
#include "trace/scratch.hpp"

namespace raylane::kernel {

/// Rays are known by their index in the span. Bit i of `live` stands for ray `first` + i.
class Probe {
 public:
  /// What follows is about rays of this kind, of which ray i is charged to costs[i mod period].
  void aim(KindCounters& counters, Cost* costs, int period);

  /// A packet, a ray in each lane, meets one box or one primitive of the given type.
  [[gnu::cold]] void packet_test(Stage stage, int type, int first, unsigned live, int lanes);
  /// One ray meets `busy` boxes or primitives, one in each lane.
  [[gnu::cold]] void ray_test(Stage stage, int type, int ray, int busy, int lanes);
  /// Work that belongs to no one ray: `lanes` in all, in vectors of `width`.
  [[gnu::cold]] void lanes(Stage stage, int busy, int lanes, int width);
  [[gnu::cold]] void visit_node(int first, unsigned live);
  /// A traversal takes this many rays from the root.
  [[gnu::cold]] void take(Traversal traversal, int rays);
  /// From now on ray i stands for ray `first` + i. With `from`, the rays come in runs, and run k
  /// stands for the one that holds ray `first` + `from[k]`.
  void renumber(int first, const std::int32_t* from = nullptr, int run = 1);
  /// After that renumbering, ray i stands for ray `first` + `entries[i].ray`, or `first` + i.
  void redirect(const Entry* entries, int first);

  const std::int32_t* owners =
      nullptr;  ///< If set, ray i is charged as ray `owners[i]` in the end.

 private:
  Cost& cost_of(int ray);
  void test(Stage stage, int type, LaneCount count);

  KindCounters* counters_ = nullptr;
  Cost* costs_ = nullptr;
  int period_ = 1, first_ = 0, run_ = 1;
  const std::int32_t* from_ = nullptr;
  const Entry* entries_ = nullptr;
  int entries_first_ = 0;
};

}  // namespace raylane::kernel
