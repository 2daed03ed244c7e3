/// What the traversals share: the job, and the tests of a packet against a leaf.
#pragma once

#include <iterator>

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

  /// Starts to fetch the same place of the next block of rays. That may lie beyond the arrays,
  /// where a prefetch does nothing.
  void prefetch_after(int ray) const {
    const void* const arrays[]{rays.direction.x, rays.direction.y, rays.direction.z,
                               rays.reach,       rays.distance,    rays.primitive};
    for (const void* array : arrays) {
      const auto place = std::bit_cast<std::uintptr_t>(array) + sizeof(float) * (ray + block_rays);
      __builtin_prefetch(std::bit_cast<const void*>(place), 0, 2);
    }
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
  const Float t = Kernel<S>::distance(shape, job.packet(first));
  if (can_skip(t < Float(miss))) return false;
  const Float best = load<Float>(job.rays.distance + first);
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

/// The children of a node whose bit is set in `chosen`, from near to far, for a range `for`.
class NearToFar {
 public:
  NearToFar(const Node& node, int octant, unsigned chosen) : order_(node.order[octant]) {
    // Each lane looks up one place of the order. Unused places are 0, and match no bit.
    for (int first = 0; first < fan; first += lanes) {
      const Int digit =
          (Int(int(order_ >> 4 * first)) >> ((lane_numbers() & Int(7)) << 2)) & Int(15);
      const Int bit = (Int(int(chosen << 8)) >> digit) & Int(1);
      places_ |= (bits(float_mask(bit == Int(1))) << first) & 255;
    }
  }

  [[nodiscard]] NearToFar begin() const { return *this; }
  [[nodiscard]] static std::default_sentinel_t end() { return {}; }
  int operator*() const { return int(order_ >> 4 * std::countr_zero(places_) & 7); }
  void operator++() { places_ &= places_ - 1; }
  bool operator==(std::default_sentinel_t /*end*/) const { return places_ == 0; }

 private:
  std::uint32_t order_;
  unsigned places_ = 0;
};

}  // namespace raylane::kernel::RAYLANE_ISA
