// Gives each group of rays to the traversal that suits it. The thresholds come from the
// traversal/ benchmarks; none is sharp.
#include "kernel/entry_points.hpp"
#include "kernel/traversal/packets.hpp"
#include "kernel/traversal/sorting.hpp"
#include "kernel/traversal/streams.hpp"
#include "kernel/traversal/tiles.hpp"

namespace raylane::kernel::RAYLANE_ISA {
namespace {

/// Up to this many primitives, rays that diverge reach most of them anyway, and skip the boxes.
constexpr int handful = 16;
/// From this many, it pays to take a tile's wide packets out of it.
constexpr int many_primitives = 512;
/// A tile whose packets each span this share of it is sorted.
constexpr float strewn_share = 0.6F;
/// A packet of 8 that is this many primitives wide passes most of them between its rays, so these
/// go as a stream. In a tile it would cost as its area, and in a stream it costs as its lanes.
constexpr float sparse_ratio = 4;
/// The cosine within which a packet's directions count as alike.
constexpr float alike = 0.97F;

int lesser(int a, int b) { return a < b ? a : b; }

/// Starts the rays with no hit, and tests them against what lies outside the BVH.
template <class Job>
void start(const Job job, int begin, int end) {
  for (int first = begin; first < end; first += lanes) {
    const Float reach = load<Float>(job.rays.reach + first) * job.rays.reach_scale;
    store(job.rays.distance + first, select(reach > Float(0), reach, Float(idle)));
    store(job.rays.primitive + first, Int(no_hit));
  }
  for (const Ref leaf : job.geometry.unbounded) test_leaf(job, leaf, begin, end);
}

/// How far from the origin the BVH's primitives are met, roughly.
template <class Job>
float distance_to_primitives(const Job& job) {
  const Vec3f away = job.geometry.centre - job.rays.source.position;
  const float to_centre = __builtin_sqrtf(dot(away, away));
  return to_centre > job.geometry.radius ? to_centre : job.geometry.radius;
}

/// Traces the rays as a tile, unless they are better off with `sorter` or `streams`; either of
/// those may be null.
template <class Job>
void trace_tile(const Job& job, int begin, int end, Sorter<Job>* sorter, Streams<Job>* streams) {
  const int first = job.first_live(begin, end);
  Tile tile(job, begin, end, job.direction_of_ray(first + first_lane(job.live(first))));
  Outline<Job>& outline = tile.outline;
  const auto hand_over = [&](PacketSet packets, auto& to) {
    for (const int packet : SetBits{packets}) {
      to.add(outline.first_ray(packet), outline.first_ray(packet + 1));
    }
    outline.live &= ~packets;
  };

  if (!outline.is_narrow()) {
    if (sorter) return hand_over(outline.live, *sorter);
    return streams ? hand_over(outline.live, *streams) : trace_packets(job, begin, end);
  }
  if (sorter) {
    tile.drop_passers_by();
    if (outline.live != 0 && outline.strewn() > strewn_share) hand_over(outline.live, *sorter);
  }
  if (streams) {
    const float width = sparse_ratio * __builtin_sqrtf(lanes / 8.0F) * job.geometry.typical_size;
    const PacketSet wide = outline.wider_than(width, distance_to_primitives(job));
    // If most go, too few are left to share the way down the tree.
    hand_over(2 * std::popcount(wide) > std::popcount(outline.live) ? outline.live : wide,
              *streams);
  }
  if (outline.live != 0) tile.trace();
}

template <class Job>
bool directions_are_alike(const Job& job, int first) {
  const unsigned live = job.live(first);
  if (std::popcount(live) < 2 + lanes / 4) return false;  // Too few to tell, or to gain.
  const Vec3f leader = job.direction_of_ray(first + first_lane(live));
  const Float cosine = dot(load(job.rays.direction, first), vector_of<Float>(leader));
  return (bits(cosine < Float(alike)) & live) == 0;
}

template <class Job>
void trace_brute(const Job& job, int begin, int end) {
  if constexpr (Job::counting) job.probe.take(Traversal::brute, job.count_live(begin, end));
  flat::for_each_bounded_leaf(job.geometry, [&](Ref leaf) { test_leaf(job, leaf, begin, end); });
}

/// For rays of differing origins. Those from a mirror may still run side by side.
template <class Job>
void trace_scattered(const Job& job, int begin, int end, Streams<Job>& streams) {
  if (job.geometry.bounded_count > few_primitives) {
    for (int first = begin; first < end; first += lanes) {
      if (directions_are_alike(job, first)) {
        trace_packets(job, first, first + lanes);
      } else {
        streams.add(first, first + lanes);
      }
    }
  } else if (job.geometry.bounded_count > handful ||
             directions_are_alike(job, job.first_live(begin, end))) {
    trace_packets(job, begin, end);
  } else {
    trace_brute(job, begin, end);
  }
}

template <class Job>
void trace_batch(const Job& job, Traversal traversal, int offset) {
  const bool automatic = traversal == Traversal::automatic;
  const bool crowded = job.geometry.bounded_count >= many_primitives;
  Streams streams(job);
  Sorter sorter(job);
  job.probe.renumber(offset, nullptr);

  // A tile's worth at a time, so that the rays stay in the first-level cache.
  for (int begin = 0; begin < job.rays.count; begin += tile_rays) {
    const int end = lesser(begin + tile_rays, job.rays.count);
    start(job, begin, end);
    if (job.geometry.nodes.empty() || job.first_live(begin, end) == end) continue;

    if (traversal == Traversal::brute) {
      trace_brute(job, begin, end);
    } else if (traversal == Traversal::single) {
      trace_single(job, begin, end);
    } else if (traversal == Traversal::streams) {
      streams.add(begin, end);
    } else if (traversal == Traversal::packets || (!automatic && !Job::shared_origin)) {
      trace_packets(job, begin, end);
    } else if constexpr (Job::shared_origin) {
      trace_tile(job, begin, end, crowded ? &sorter : nullptr,
                 crowded && automatic ? &streams : nullptr);
    } else {
      trace_scattered(job, begin, end, streams);
    }
  }
  streams.trace();

  if constexpr (Job::shared_origin) {
    if (sorter.empty()) return;
    const Job sorted{job.geometry, sorter.sort(), job.scratch, job.probe};
    Streams sorted_streams(sorted);
    job.probe.renumber(offset, job.scratch.sorted_from);
    for (int begin = 0; begin < sorted.rays.count; begin += tile_rays) {
      trace_tile<Job>(sorted, begin, lesser(begin + tile_rays, sorted.rays.count), nullptr,
                      automatic ? &sorted_streams : nullptr);
    }
    sorted_streams.trace();
    sorter.give_back();
  }
}

template <Query Q, bool SharedOrigin, class Probe>
void trace_all(const flat::Geometry& geometry, const RaySpan& rays, Traversal traversal,
               Scratch& scratch, Probe& probe) {
  constexpr int batch = SharedOrigin ? block_rays : stream_rays;
  for (int first = 0; first < rays.count; first += batch) {
    const RaySpan part = rays.part(first, lesser(batch, rays.count - first));
    trace_batch(Job<Q, SharedOrigin, Probe>{geometry, part, scratch, probe}, traversal, first);
  }
}

}  // namespace

void trace(const flat::Geometry& geometry, const RaySpan& rays, Query query, Traversal traversal,
           Scratch& scratch, CountingProbe* probe) {
  // Turns the three choices into template arguments.
  const auto run = [&]<class Probe>(Probe& chosen) {
    constexpr decltype(&trace_all<Query::any, true, Probe>) forms[2][2]{
        {trace_all<Query::nearest, false>, trace_all<Query::nearest, true>},
        {trace_all<Query::any, false>, trace_all<Query::any, true>}};
    forms[query == Query::any][rays.shares_origin()](geometry, rays, traversal, scratch, chosen);
  };
  EmptyProbe empty;
  probe ? run(*probe) : run(empty);
}

}  // namespace raylane::kernel::RAYLANE_ISA
