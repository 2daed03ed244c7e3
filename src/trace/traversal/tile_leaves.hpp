/// A tile at a leaf. The tile is compared with 8 primitives at once, the survivors with its
/// packets, and only the pairs that are left test rays.
#pragma once

#include "trace/traversal/packets.hpp"
#include "trace/traversal/projected_triangles.hpp"
#include "trace/traversal/tile_bounds.hpp"

namespace raylane::kernel::RAYLANE_ISA {

/// What most tests of a packet against a primitive will find. Camera rays mostly hit the triangles
/// that their rectangle overlaps. Shadow rays mostly miss them: they end just short of one, or pass
/// on both sides of it.
enum class Expect { hits, misses };

/// A bit for each of `count` primitives for whose row `test(first)` holds.
template <class Test>
inline unsigned cull_rows(Probe* probe, int count, const Test& test) {
  if (probe) probe->lanes(Stage::cull, count, fan, width<Row>);
  unsigned seen = 0;
  for (int first = 0; first < fan; first += width<Row>) seen |= bits(test(first)) << first;
  return seen & ((1U << count) - 1);
}

/// Calls `test(job, from_apex)` with a copy of the job, which stays in registers. The usual cases,
/// in which no hit is filtered and all rays share a t_min and perhaps an origin, are compiled
/// separately. The assignments below change nothing, but tell the compiler so. Its loops then make
/// no call, across which it would have to save every vector.
template <bool Parallel, Query Q, class Test>
inline void specialised(Job<Q> job, const Test& test) {
  const bool from_apex = !Parallel && job.rays.shares_origin();
  if (job.filters_hits || job.rays.t_min) return test(job, false);
  job.filters_hits = false;
  job.rays.t_min = nullptr;
  if (!from_apex) return test(job, false);
  job.rays.origin = {};
  test(job, true);
}

/// For solids, which are culled by the convex hull of one or two balls. Returns those of `packets`
/// that found a hit.
template <class S, Query Q, bool Parallel>
RAYLANE_HOT [[gnu::noinline]] PacketSet test_tile(const Job<Q>& shared_job,
                                                  const TileBounds<Q, Parallel>& bounds,
                                                  const Leaf<S>& leaf, int count, PacketSet packets,
                                                  Expect /*expect*/) {
  constexpr int balls = std::tuple_size_v<decltype(Kernel<S>::hull(row_of(leaf, 0)))>;
  ProjectedBoundsArray<fan> hulls;
  Strips strips;
  const unsigned seen = cull_rows(shared_job.probe, count, [&](int first) {
    const auto hull = Kernel<S>::hull(row_of(leaf, first));
    Disc discs[balls];
    for (int i = 0; i < balls; ++i) discs[i] = bounds.view.of_ball(hull[i]);
    if constexpr (balls == 2) strips.put(first, discs[0], discs[1]);
    hulls.put(first, bounds_of(discs));
    return overlap<Parallel>(bounds.template whole<Row>(), hulls.several<Row>(first));
  });

  PacketSet changed = 0;
  specialised<Parallel>(shared_job, [&](const Job<Q>& job, bool /*from_apex*/) {
    for (const int place : SetBits{seen}) {
      const PacketSet candidates = bounds.where(packets, [&](const ProjectedBounds<Float>& rays) {
        const Mask overlaps = overlap<Parallel>(rays, hulls.one<Float>(place));
        if constexpr (balls == 2) return overlaps && inverted(strips.excludes(rays, place));
        return overlaps;
      });
      if (job.probe) {
        for (const int packet : SetBits{candidates})
          job.template report_test<S>(bounds.first_ray(packet), place);
      }
      const Packed<S, Float> shape = one_of(leaf, place);
      for (const int packet : SetBits{candidates}) {
        const int first = bounds.first_ray(packet);
        changed |= PacketSet{test_packet(job, first, shape, leaf, place)} << packet;
      }
    }
  });
  return changed;
}

/// Lists each pair of one of `packets` and one of the `seen` triangles that may meet, as 8 × packet
/// + place, and counts them. The lanes can hold the triangles, against one packet at a time, or the
/// packets, against one triangle at a time. It takes the way that has fewer steps, which is the
/// second where a few large triangles cover many packets.
template <Query Q, bool Parallel>
inline int list_pairs(Probe* probe, const TileBounds<Q, Parallel>& bounds, PacketSet packets,
                      const ProjectedTriangles<Parallel>& triangles, unsigned seen,
                      std::int32_t* pairs) {
  const int packet_count = std::popcount(packets), triangle_count = std::popcount(seen);
  const int steps_by_packet = packet_count * rows;
  const int steps_by_triangle = triangle_count * count_vectors(packets);
  int count = 0;
  if (steps_by_triangle < steps_by_packet) {
    if (probe)
      probe->lanes(Stage::cull, packet_count * triangle_count, steps_by_triangle * lanes, lanes);
    bounds.for_each_vector(
        packets, [&](const ProjectedBounds<Float>& rays, int first, unsigned chosen) {
          for (const int place : SetBits{seen}) {
            count += compress(pairs + count, (lane_numbers() << 3) + (first * fan + place),
                              bits(triangles.packets_that_may_hit(place, rays)) & chosen);
          }
        });
    return count;
  }

  if (probe)
    probe->lanes(Stage::cull, packet_count * triangle_count, packet_count * fan, width<Row>);
  for (const int packet : SetBits{packets}) {
    for (int first = 0; first < fan; first += width<Row>) {
      const unsigned candidates =
          bits(triangles.may_hit(bounds.template of_packet<Row>(packet), first));
      count += compress(pairs + count, lane_numbers() + (packet * fan + first),
                        candidates & seen >> first);
    }
  }
  return count;
}

/// Keeps only those pairs in which some ray may hit the triangle, and counts them. For shadow rays
/// that is about one in ten, and they become up to 1.15 times as fast.
template <Query Q, bool Parallel>
inline int sift_pairs(const TileBounds<Q, Parallel>& bounds,
                      const ProjectedTriangles<Parallel>& triangles, std::int32_t* pairs,
                      int count) {
  int kept = 0;
  for (int i = 0; i < count; ++i) {
    const unsigned pair = pairs[i], ray = pair / fan * lanes;
    pairs[kept] = std::int32_t(pair);
    kept += any(triangles.rays_that_may_hit(pair % fan, load<Float>(bounds.u + ray),
                                            load<Float>(bounds.v + ray),
                                            load<Float>(bounds.depth + ray)));
  }
  return kept;
}

/// `test_tile` for triangles, which are culled by their edges too.
template <Query Q, bool Parallel>
RAYLANE_HOT [[gnu::noinline]] PacketSet test_tile(const Job<Q>& shared_job,
                                                  const TileBounds<Q, Parallel>& bounds,
                                                  const Leaf<Triangle>& leaf, int count,
                                                  PacketSet packets, Expect expect) {
  const View<Parallel>& view = bounds.view;
  const ProjectedBounds<Row> tile = bounds.template whole<Row>();
  ProjectedTriangles<Parallel> triangles;
  const unsigned seen = cull_rows(shared_job.probe, count, [&](int first) {
    triangles.project(view, bounds.steepness, leaf, first);
    triangles.prepare(view, bounds.steepness, shared_job.rays.position_error, leaf, first);
    return triangles.may_hit(tile, first);
  });
  if (seen == 0) return 0;

  // One list of pairs makes one loop, whose end is mispredicted once and not for each triangle.
  std::int32_t pairs[fan * tile_packets + lanes];
  int pair_count = list_pairs(shared_job.probe, bounds, packets, triangles, seen, pairs);
  if (shared_job.probe) {
    for (int i = 0; i < pair_count; ++i)
      shared_job.template report_test<Triangle>(bounds.first_ray(pairs[i] >> 3), pairs[i] & 7);
  }

  if constexpr (Q == Query::any) {
    if (expect == Expect::misses) pair_count = sift_pairs(bounds, triangles, pairs, pair_count);
  }

  // If float32 cannot decide for some ray, its pair is put off until the general packet test below.
  // Such pairs are listed at the front of `pairs`, in places that have already been read.
  PacketSet changed = 0;
  int doubts = 0;
  specialised<Parallel>(shared_job, [&](const Job<Q>& job, bool from_apex) {
    const auto origins = view.permuted(job.rays.origin),
               directions = view.permuted(job.rays.direction);
    for (int i = 0; i < pair_count; ++i) {
      const int packet = pairs[i] >> 3, place = pairs[i] & 7, first = bounds.first_ray(packet);
      if (Q == Query::any && job.live(first) == 0) continue;
      const Vector origin = from_apex ? Vector{} : each_or(origins, first, view.apex);
      const auto [t, doubtful] = triangles.test(
          place, load<Float>(bounds.u + packet * lanes), load<Float>(bounds.v + packet * lanes),
          load(directions, first), from_apex ? nullptr : &origin, job.t_min(first),
          load<Float>(job.rays.distance + first));
      if (bits(doubtful) != 0) [[unlikely]] {
        pairs[doubts++] = packet * fan + place;
        continue;
      }
      changed |= PacketSet{keep_better(job, first, t, leaf, place)} << packet;
    }
  });

  for (int i = 0; i < doubts; ++i) {
    const int packet = pairs[i] >> 3, place = pairs[i] & 7, first = bounds.first_ray(packet);
    changed |= PacketSet{test_packet(shared_job, first, one_of(leaf, place), leaf, place)}
               << packet;
  }
  return changed;
}

}  // namespace raylane::kernel::RAYLANE_ISA
