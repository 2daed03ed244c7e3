/// The one policy for which placements share a tree.
///
/// Exporters split a model by material, so the boxes of its meshes overlap almost wholly. As
/// instances, each ray would enter most of them, one after another. Copied into one tree they are
/// as fast as one mesh. That costs the time of a build, memory for each extra copy, and the
/// precision that a small thing has in coordinates of its own. This file weighs those costs.
#pragma once

#include "core/thresholds.hpp"
#include "geometry/top_level.hpp"

namespace raylane {

/// Some placements, and the frame in which to copy them into one tree.
struct MergePlan {
  std::vector<std::int32_t> placements;  ///< In rising order.
  std::optional<LocalFrame> frame{};     ///< Empty: one that is fitted to them.
  HugeSpheres huge = HugeSpheres::bounded;
};

/// Keeps those `chosen` placements whose extra copies cost least, as far as the budget goes.
void keep_within_budget(std::span<const Placement> placements, std::vector<std::int32_t>& chosen,
                        const Thresholds& tuning);

/// Chooses those of `candidates` that can be merged within the budget for copies, and with the
/// given precision. `candidates` are indices of `placements`, in rising order.
MergePlan plan_merge(std::span<const Placement> placements,
                     std::span<const std::int32_t> candidates, Precision precision,
                     const Thresholds& tuning = thresholds);

/// The plan has at least one placement. Uses the threads of the current oneTBB arena.
MergedGroup merge(std::span<const Placement> placements, const MergePlan& plan);

/// For a mesh that has chunks: a group of that one placement for each of them.
std::vector<MergedGroup> copy_chunks(std::span<const Placement> placements, std::int32_t index);

/// The groups of an earlier top level that still serve: those whose members are all still there,
/// and have stood still or moved as one body. `index_now` takes the index of an earlier placement
/// to that of the one that has its shapes now, or to `no_hit`.
std::vector<MergedGroup> surviving_groups(
    std::span<const MergedGroup> earlier, std::span<const Placement> placements,
    const std::function<std::int32_t(std::int32_t)>& index_now);

/// The indices of the placements that are in none of the groups.
std::vector<std::int32_t> ungrouped(std::size_t placement_count,
                                    std::span<const MergedGroup> groups);

}  // namespace raylane
