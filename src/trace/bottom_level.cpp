// Chooses the traversal for each group of rays within a bottom-level tree. The numbers that it goes
// by are in core/thresholds.hpp. Two choices are made later, as rays go down the tree: a tile hands
// packets over to a stream (tiles.hpp), and a stream its last rays to the interleaved traversal.
#include "trace/entry_points.hpp"
#include "trace/traversal/packets.hpp"
#include "trace/traversal/single.hpp"
#include "trace/traversal/sorting.hpp"
#include "trace/traversal/tiles.hpp"

namespace raylane::kernel::RAYLANE_ISA {
namespace {

/// Clears the hits of a tile's worth of rays at a time, so that they stay in the first-level cache,
/// and tests them against the shapes that have no box. Then it calls `trace(begin, end, leader)`,
/// where `leader` is the first ray that is still live, if there is one.
template <Query Q, class Trace>
void for_each_tile(const Job<Q>& job, int begin, int end, const Trace& trace) {
  for (; begin < end; begin += tile_rays) {
    const int stop = min(begin + tile_rays, end);
    clear_hits(job.rays, begin, stop);
    for (const Ref leaf : job.geometry.unbounded) test_leaf(job, leaf, begin, stop);
    if (job.geometry.bounded_count == 0) continue;
    if (const int leader = job.first_live(begin, stop); leader < stop) trace(begin, stop, leader);
  }
}

template <Query Q>
void trace_brute(const Job<Q>& job, int begin, int end, Reason reason) {
  job.report_taken(Traversal::brute, reason, begin, end);
  const bvh::Tree& tree = job.geometry.tree;
  for_each_leaf(tree, tree.root, [&](Ref leaf) { test_leaf(job, leaf, begin, end); });
}

template <Query Q>
bool directions_are_alike(const Job<Q>& job, int first) {
  const unsigned live = job.live(first);
  // A packet that is mostly idle gains nothing. It needs 3 live rays of 4, 4 of 8, or 6 of 16.
  if (std::popcount(live) < 2 + lanes / 4) return false;
  const Vec3f leader = job.direction_of(first + first_lane(live));
  const Float cosine = dot(load(job.rays.direction, first), splat(leader));
  return (bits(cosine < Float(thresholds.least_packet_cosine)) & live) == 0;
}

/// For rays that are no beam. Those from a mirror may still run side by side, and in a small tree
/// they then stay packets. Shadow rays do so only among a few primitives, as they can have similar
/// directions but distant origins, and they end at different times.
template <Query Q>
void trace_scattered(const Job<Q>& job, int begin, int end, int leader, WindowStream<Q>& stream) {
  const int primitives = job.geometry.bounded_count;
  if (primitives <= thresholds.few_primitives) {
    // The first live packet decides for all of these rays.
    if (directions_are_alike(job, leader / lanes * lanes))
      return trace_packets(job, begin, end, Reason::side_by_side);
    return trace_brute(job, begin, end, Reason::few_primitives);
  }
  if (!thresholds.use_streams) return trace_packets(job, begin, end, Reason::forced);

  const bool tries_packets = Q == Query::nearest && primitives < thresholds.many_primitives;
  const Reason reason = job.rays.is_split_beam ? Reason::split_beam : Reason::diverging;
  for (int first = begin; first < end; first += lanes) {
    if (tries_packets && directions_are_alike(job, first)) {
      trace_packets(job, first, first + lanes, Reason::side_by_side);
    } else {
      stream.add(first, reason);
    }
  }
}

/// Traces a beam tile by tile. Rays that make a poor tile as they come are set aside, sorted, and
/// tried once more.
template <Query Q, bool Parallel>
class BeamTracer {
 public:
  /// With `tiles_only`, no ray is handed to a stream.
  BeamTracer(const Job<Q>& job, const Beam& beam, bool tiles_only)
      : job_(job),
        beam_(beam),
        sorter_(job, beam),
        tree_is_large_(job.geometry.bounded_count >= thresholds.many_primitives),
        may_stream_(tree_is_large_ && !tiles_only && thresholds.use_streams) {}

  void trace(int begin, int end) {
    const bool may_sort = tree_is_large_ && thresholds.sort_beams;
    WindowStream<Q> stream(job_);
    for_each_tile(job_, begin, end, [&](int from, int to, int leader) {
      // Once one tile has turned out to be a part of a picture's row, all the others are too.
      if (!sorter_.keeps_runs()) return trace_tile(job_, from, to, leader, may_sort, stream);
      for (int first = from; first < to; first += lanes) sorter_.add(first);
    });
    stream.trace();
    if (!sorter_.empty()) trace_sorted();
  }

 private:
  /// What becomes of a tile's rays.
  enum class Route { tile, sort, sort_in_runs, stream, packets };

  void trace_sorted() {
    const Job<Q> sorted{job_.geometry, sorter_.sort(), job_.scratch, job_.probe};
    if (job_.probe) job_.probe->renumber(sorted.rays.sorted_from, sorted.rays.run_length);
    WindowStream<Q> stream(sorted);
    for (int from = 0; from < sorted.rays.count; from += tile_rays) {
      const int to = min(from + tile_rays, sorted.rays.count), leader = sorted.first_live(from, to);
      if (leader < to) trace_tile(sorted, from, to, leader, false, stream);
    }
    stream.trace();
    sorter_.give_back();
    if (job_.probe) job_.probe->renumber(nullptr, 1);
  }

  /// For rays that spread too widely to be projected onto one plane.
  [[nodiscard]] Route route_without_view(bool may_sort) const {
    if (may_sort) return Route::sort;
    return may_stream_ ? Route::stream : Route::packets;
  }

  /// `too_wide` are the packets that the tile would hand to a stream at the root.
  [[nodiscard]] Route route_of(const TileBounds<Q, Parallel>& bounds, int ray_count,
                               PacketSet too_wide, bool may_sort) const {
    if (may_sort && bounds.live != 0) {
      const float scatter = bounds.scatter();
      // The threshold is for packets of 8 rays. In the same rows, one of 16 is twice as long.
      const bool is_long = scatter < thresholds.most_scatter_of_rows * (lanes / 8.0F);
      if (sorter_.empty() && is_long && bounds.is_in_rows(ray_count))
        return thresholds.sort_in_runs ? Route::sort_in_runs : Route::sort;
      if (scatter > thresholds.most_tile_scatter) return Route::sort;
    }
    // If many of the packets would be handed to a stream at the root, the whole tile joins the
    // window's stream, which is longer and so faster than one of its own.
    const float most = thresholds.most_share_of_wide_packets * float(std::popcount(bounds.live));
    return float(std::popcount(too_wide)) > most ? Route::stream : Route::tile;
  }

  [[gnu::noinline]] void trace_tile(const Job<Q>& job, int begin, int end, int leader,
                                    bool may_sort, WindowStream<Q>& stream) {
    TileBounds<Q, Parallel> bounds(job, beam_, begin, end, leader);
    if (!bounds.fits_view())
      return divert(job, bounds, route_without_view(may_sort), Reason::wide_beam, stream);

    Tile tile(job, bounds, job.direction_of(leader), may_stream_ && thresholds.hand_over);
    // A filter must not be told of a hit twice, as it would be if the tile came to that leaf again.
    if (last_blocker_ != finished && !job.rays.filter) tile.try_blocker(last_blocker_);
    if (tree_is_large_) {
      const PacketSet too_wide = tile.cull_at_root();
      const Route route = route_of(bounds, end - begin, too_wide, may_sort);
      if (route != Route::tile) return divert(job, bounds, route, Reason::small_triangles, stream);
    }
    tile.trace();
    if (thresholds.try_last_blocker) last_blocker_ = tile.best_blocker;
  }

  void divert(const Job<Q>& job, const TileBounds<Q, Parallel>& bounds, Route route, Reason reason,
              WindowStream<Q>& stream) {
    if (route == Route::sort_in_runs) sorter_.keep_runs();
    for (const int packet : SetBits{bounds.live}) {
      const int first = bounds.first_ray(packet);
      if (route == Route::packets) {
        trace_packets(job, first, first + lanes, reason);
      } else if (route == Route::stream) {
        stream.add(first, reason);
      } else {
        sorter_.add(first);
      }
    }
  }

  const Job<Q>& job_;
  const Beam& beam_;
  Sorter<Q, Parallel> sorter_;
  const bool tree_is_large_, may_stream_;
  Ref last_blocker_ = finished;  ///< The leaf that stopped most of the last tile's shadow rays.
};

/// Traces the rays from `begin` to `end`.
template <Query Q>
void trace_range(Job<Q> job, int begin, int end, Traversal traversal) {
  const bool automatic = traversal == Traversal::automatic;
  const bool may_be_beam =
      !job.rays.is_split_beam && end - begin >= thresholds.least_rays_for_tiles;
  if (traversal == Traversal::tiles || (automatic && thresholds.use_tiles && may_be_beam)) {
    const Beam beam = BeamFinder(job.rays, begin, end).find(Q);
    if (beam.kind == Beam::Kind::parallel)
      return BeamTracer<Q, true>(job, beam, !automatic).trace(begin, end);
    if (beam.kind == Beam::Kind::from_point) {
      job.rays.origin = {};
      job.rays.source.position = beam.apex;
    }
    if (beam.kind != Beam::Kind::none)
      return BeamTracer<Q, false>(job, beam, !automatic).trace(begin, end);

    // The range may hold several beams in a row, such as the shadow rays of several lights. If it
    // starts or ends with a beam, try each half by itself.
    const auto is_beam = [&](int from, int to) {
      return BeamFinder(job.rays, from, to).find(Q).kind != Beam::Kind::none;
    };
    if (thresholds.split_beams && end - begin >= 2 * tile_rays &&
        (is_beam(begin, begin + tile_rays) || is_beam(end - tile_rays, end))) {
      const int middle = begin + (end - begin) / (2 * tile_rays) * tile_rays;
      trace_range(job, begin, middle, traversal);
      return trace_range(job, middle, end, traversal);
    }
  }

  WindowStream<Q> stream(job);
  for_each_tile(job, begin, end, [&](int from, int to, int leader) {
    if (traversal == Traversal::brute) {
      trace_brute(job, from, to, Reason::forced);
    } else if (traversal == Traversal::single) {
      trace_single(job, from, to);
    } else if (traversal == Traversal::streams) {
      for (int first = from; first < to; first += lanes) stream.add(first, Reason::forced);
    } else if (automatic) {
      trace_scattered(job, from, to, leader, stream);
    } else {
      trace_packets(job, from, to, Reason::forced);
    }
  });
  stream.trace();
}

}  // namespace

void trace(const BottomLevelBvh& geometry, const RaySpan& rays, Query query, Traversal traversal,
           Scratch& scratch, Probe* probe) {
  if (query == Query::any) {
    const Job<Query::any> job{geometry, rays, scratch, probe};
    trace_range(job, 0, rays.count, traversal);
  } else {
    const Job<Query::nearest> job{geometry, rays, scratch, probe};
    trace_range(job, 0, rays.count, traversal);
  }
}

}  // namespace raylane::kernel::RAYLANE_ISA
