/// One sample of a run of a block's pixels, on its way through the stages.
#pragma once

#include "shade/masks.hpp"

namespace raylane::kernel::RAYLANE_ISA {

inline int busy_packets(const RaySpan& rays) {
  int count = 0;
  for (int first = 0; first < rays.count; first += lanes) {
    count += any(load<Float>(rays.reach + first) > Float(0));
  }
  return count;
}

/// Each stage loops over all the rays before the next starts, and leaves its results in `work`.
struct Pass {
  const Shot& shot;
  Workspace& work;
  Tally& tally;
  const RayOrder& order;
  PixelOffset corner;
  int sample;
  int begin, end;  ///< Of the block's rays.

  [[nodiscard]] int count() const { return end - begin; }

  /// Whether each path ray of a packet hit something.
  [[nodiscard]] Mask has_hit(int first) const {
    return float_mask(load<Int>(work.path.primitive + first) > Int(no_hit));
  }

  /// Traces rays of which `live` are real. Ray i belongs to pixel `begin` + i mod count().
  /// Returns the seconds that it took, if the frame is timed.
  double trace(RayKind kind, RaySpan rays, Query query, int live) const {
    rays.tie = picture_tie;
    RayCounts& counts = tally.rays;
    std::uint64_t* const totals[]{&counts.primary, &counts.shadow, &counts.secondary};
    constexpr Step step_of[]{Step::primary, Step::shadow, Step::secondary};
    *totals[int(kind)] += live;
    if (tally.counting) record(kind, Stage::generate, live, busy_packets(rays) * lanes);
    trace_through_masks(shot, rays, query, work, tally.counting ? &tally.probe : nullptr);
    if (tally.counting) tally.keep(kind, rays, query);
    return tally.lap(step_of[int(kind)]);
  }

  void record(RayKind kind, Stage stage, int busy, int total) const {
    if (!tally.counting) return;
    tally.probe.aim(tally.block.counters[int(kind)], tally.costs + int(kind) * block_rays + begin,
                    count());
    tally.probe.lanes(stage, busy, total, lanes);
  }
};

}  // namespace raylane::kernel::RAYLANE_ISA
