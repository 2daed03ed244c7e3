/// What the traversals share: the job, and the tests of a packet against a leaf.
#pragma once

#include "kernel/all_shapes.hpp"
#include "kernel/probe.hpp"
#include "kernel/workspace.hpp"

namespace raylane::kernel::RAYLANE_ISA {

/// Far distances of boxes are stretched by this, to cover a tie and the box test's own rounding.
inline constexpr float box_slack = 1 + 2 * tie;

/// Traversals keep each ray's best hit so far in `rays.distance` and `rays.primitive`. A ray is
/// live while its distance is above 0: for Query::any, a hit makes it idle.
template <Query Q, bool SharedOrigin, class Probe>
struct Job {
  static constexpr Query query = Q;
  static constexpr bool shared_origin = SharedOrigin;
  static constexpr bool counting = !std::is_same_v<Probe, EmptyProbe>;

  const flat::Geometry& geometry;
  RaySpan rays;
  Scratch& scratch;
  Probe& probe;

  [[nodiscard]] Ray<Float> packet(int first) const {
    if constexpr (shared_origin) {
      return {vector_of<Float>(rays.source.position), load(rays.direction, first),
              Float(rays.source.near)};
    } else {
      return {load(rays.origin, first), load(rays.direction, first), Float(0)};
    }
  }

  void prefetch(int ray) const {
    const void* const places[]{rays.direction.x + ray, rays.direction.y + ray,
                               rays.direction.z + ray, rays.reach + ray,
                               rays.distance + ray,    rays.primitive + ray};
    for (const void* place : places) __builtin_prefetch(place);
  }

  [[nodiscard]] Vec3f direction_of_ray(int ray) const {
    return {rays.direction.x[ray], rays.direction.y[ray], rays.direction.z[ray]};
  }

  [[nodiscard]] unsigned live(int first) const {
    return bits(load<Float>(rays.distance + first) > Float(0));
  }

  /// The first packet that has a live ray, or `end`.
  [[nodiscard]] int first_live(int begin, int end) const {
    while (begin < end && live(begin) == 0) begin += lanes;
    return begin;
  }

  [[nodiscard]] int count_live(int begin, int end) const {
    int count = 0;
    for (int first = begin; first < end; first += lanes) count += std::popcount(live(first));
    return count;
  }
};

/// Tests the packet that starts at ray `first` against one primitive, and keeps the better hits.
/// Returns whether there were any.
template <class S, class Job>
inline bool test_packet(const Job& job, int first, const Packed<S, Float>& shape,
                        std::int32_t primitive) {
  static_assert(Traceable<S>);
  job.probe.packet_test(Stage::primitive, Types::index<S>, first, job.live(first), lanes);
  const Distances<Float> found = Kernel<S>::distance(shape, job.packet(first));
  if (!found) return false;
  const Float t = *found, best = load<Float>(job.rays.distance + first);
  const Int holder = load<Int>(job.rays.primitive + first);

  const Float limit = Job::query == Query::any ? best
                                               : best * select(float_mask(Int(primitive) < holder),
                                                               Float(1 + tie), Float(1 - tie));
  const Mask better = t < limit;
  store(job.rays.distance + first,
        select(better, Job::query == Query::any ? Float(idle) : t, best));
  store(job.rays.primitive + first, select(better, Int(primitive), holder));
  return any(better);
}

/// Tests the rays from `begin` to `end` against every primitive of a leaf.
template <class Job>
RAYLANE_HOT void test_leaf(const Job job, Ref ref, int begin, int end) {
  Types::with(ref.type(), [&]<class S> {
    const Leaf<S>& leaf = job.geometry.template leaf<S>(ref);
    for (int place = 0; place < ref.count(); ++place) {
      const Packed<S, Float> shape = one_of(leaf, place);
      for (int first = begin; first < end; first += lanes) {
        if (job.live(first) != 0) test_packet<S>(job, first, shape, leaf.primitive[place]);
      }
    }
  });
}

/// Bit k is set if the direction is negative along axis k.
inline int octant_of(const Vec3f& direction) {
  const auto sign = [](float x) { return int(std::bit_cast<std::uint32_t>(x) >> 31); };
  return sign(direction.x) | sign(direction.y) << 1 | sign(direction.z) << 2;
}

/// The children of a node whose bit is set in `chosen`, from near to far, in Node::order's form.
inline std::uint32_t near_to_far(const Node& node, int octant, unsigned chosen) {
  // Far to near is the opposite octant's order. Unused places are 0, and match no bit.
  const std::uint32_t far_first = node.order[7 - octant];
  std::uint32_t order = 0;
  for (int i = 0; i < fan; ++i) {
    const std::uint32_t digit = far_first >> 4 * i & 15;
    order = chosen << 8 >> digit & 1 ? order << 4 | digit : order;
  }
  return order;
}

}  // namespace raylane::kernel::RAYLANE_ISA
