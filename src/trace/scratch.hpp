/// One thread's working memory for traversal. The kernels allocate nothing. It is left
/// uninitialised, so that only the parts in use cost pages. A vector's load may reach past the end
/// of a list, but those lanes are discarded.
#pragma once

#include <cstdint>

#include "bvh/tree.hpp"
#include "core/thresholds.hpp"
#include "trace/ray_span.hpp"

namespace raylane::kernel {

/// The most rays that go down the tree as one stream, and that take turns in the interleaved
/// traversal.
inline constexpr int stream_rays = 4096, interleaved_rays = 32;

/// The places that a ray's stack needs: a node leaves all but one of its children there, and is
/// written a whole vector at a time.
constexpr int stack_size(int depth) { return (bvh::fan - 1) * depth + 2 * widest; }

/// The places for the stacks of the interleaved traversal. Two areas of `parking` places follow,
/// where rays in the top level put theirs aside between rounds. If a window's stacks could need
/// more than these 32 places a ray, the rounds take fewer rays at a time.
inline constexpr int interleaved_stacks = interleaved_rays * stack_size(bvh::Tree::deepest);
inline constexpr int parking = 32 * window_rays;

/// All that a ray needs when it is alone in the lanes, in one cache line.
struct alignas(64) SingleRay {
  Vec3f inverse, scaled_origin;  ///< 1 / direction, and origin / direction.
  float t_min;
  float distance;       ///< No hit beyond it matters. It may lag behind the span's.
  std::int32_t number;  ///< In the span.
  Vec3f origin, direction;
  std::uint8_t near_side[3];  ///< Where the planes that it meets first lie in a node's bounds.
  std::uint8_t octant;
};

/// A ray in a stream's list.
struct StreamRay {
  std::uint16_t ray;  ///< In `Scratch::single`.
  /// A bit for each list that it goes on to: at first for its octant, and at a node for each child
  /// that it enters.
  std::uint16_t routes;
};

/// Stable, by the lowest `bits` of the keys. Returns whichever of the two arrays has the result.
Entry* radix_sort(Entry* entries, Entry* spare, int count, int bits);

/// For rays on their way through the top level.
struct TopLevelScratch {
  SingleRay single[window_rays];
  Column<std::int32_t, window_rays> stack_top, stack_bottom, walking;
  Column<Entry, window_rays> entries, spare;
  RayBuffer<window_rays> inner;                        ///< In the coordinates of their instances.
  Column<float, window_rays> distance_scale, skipped;  ///< See InstanceVisit.
  /// How often rays have entered an instance other than the first. The caller sets it to 0.
  std::int64_t entry_count = 0;
};

struct Scratch {
  using Numbers = Column<std::int32_t, window_rays>;

  // Streams: the rays that wait for the window's stream, those of one octant, the loaded rays of
  // one stream, and the stack of its lists. That has a list for each level of nodes, one for the
  // leaf, one from before the split by octant, and one to spare.
  Numbers queued, in_octant;
  SingleRay single[stream_rays];
  Column<StreamRay, (stream_rays + 2 * widest) * (bvh::Tree::deepest + 3)> lists;

  // The interleaved traversal: the rays that wait, where in the tree each starts, and the stacks of
  // the others.
  Column<StreamRay, 2 * interleaved_rays + least_stream> waiting;
  Column<bvh::Ref, 2 * interleaved_rays + least_stream> waiting_at;
  Column<bvh::Ref, interleaved_stacks + 2 * parking> stack;
  Column<float, interleaved_stacks + 2 * parking> stack_t_near;

  // Sorting.
  Column<float, window_rays> map_x, map_y;
  Numbers unsorted;
  Column<Entry, window_rays> keyed, spare;
  RayBuffer<window_rays> sorted;

  TopLevelScratch top_level;
};

}  // namespace raylane::kernel
