/// What every traversal is given: some rays, a bottom-level tree, and memory to work in.
#pragma once

#include "core/thresholds.hpp"
#include "trace/all_shapes.hpp"
#include "trace/exact_hits.hpp"
#include "trace/probe.hpp"
#include "trace/scratch.hpp"

namespace raylane::kernel::RAYLANE_ISA {

/// Traversals keep each ray's best hit so far in `rays.distance` and `rays.primitive`, so that
/// distance is also its current t_max. A ray is *live* while that is above 0. For Query::any, a hit
/// makes it idle.
///
/// A hot loop works on a local copy of the job. The compiler then knows that no store to the rays
/// changes it, and keeps its fields in registers.
template <Query Q>
struct Job {
  const BottomLevelBvh& geometry;
  RaySpan rays;
  Scratch& scratch;
  Probe* probe;

  /// A ray enters a box if its entry distance is below its exit distance times this, after Ize,
  /// "Robust BVH Ray Traversal", 2013. A distance is bound·inverse − origin·inverse. Its error has
  /// two parts. One is in proportion to the box's coordinates, and the builder has widened every
  /// box by that: see `padded` in geometry/bottom_level.hpp. The other is in proportion to the
  /// distance, and is covered here. It has 4 roundings (the direction's own, its inverse, a product
  /// and a difference), so the two distances have 8.
  ///
  /// The last term lets a ray into a box that lies just behind its best hit, and so may hold a tie.
  /// A tie is never under 4 roundings, so the whole is at least 16. That also covers the 2 more
  /// that each distance has in an instance, for the rounding of the transformed origin and
  /// direction.
  float box_slack = 1 + roundings(8) + 2 * rays.tie;

  /// Whether a hit must pass more tests than that of its distance. See keep_hits.hpp. A probe
  /// hears of hits on that same path, so the usual one need not look for a probe.
  bool filters_hits = probe != nullptr || rays.ignore != nullptr || !geometry.is_opaque() ||
                      (rays.filter && rays.filter->scope != HitFilter::Scope::translucent_surfaces);

  /// What a local copy hands to a function that is not inlined, so as to stay in registers itself.
  const Job* original = this;

  [[nodiscard]] Ray<Float> packet(int first) const {
    return {each_or(rays.origin, first, rays.source.position), load(rays.direction, first),
            t_min(first), rays.position_error};
  }
  template <class F = Float>
  [[nodiscard]] F t_min(int first) const {
    return rays.t_min ? load<F>(rays.t_min + first) : F(rays.source.t_min);
  }

  [[nodiscard]] Vec3f origin_of(int ray) const {
    return rays.shares_origin() ? rays.source.position : element(rays.origin, ray);
  }
  [[nodiscard]] Vec3f direction_of(int ray) const { return element(rays.direction, ray); }

  /// A bit for each live ray of the packet that starts at ray `first`.
  [[nodiscard]] unsigned live(int first) const {
    return bits(load<Float>(rays.distance + first) > Float(0));
  }

  /// The first live ray, or `end`.
  [[nodiscard]] int first_live(int begin, int end) const {
    while (begin < end && live(begin) == 0) begin += lanes;
    return begin < end ? begin + first_lane(live(begin)) : end;
  }

  /// A node is four cache lines, and a leaf of triangles five.
  void prefetch(Ref ref) const {
    const auto& [start, stride] = geometry.arrays[ref.type()];
    const char* first = static_cast<const char*>(start) + ref.index() * stride;
    for (int line = 0; line < 4; ++line) __builtin_prefetch(first + 64 * line);
    __builtin_prefetch(first + stride - 1);
  }

  void report_taken(Traversal traversal, Reason reason, int begin, int end) const {
    if (!probe) return;
    for (int first = begin; first < end; first += lanes)
      probe->take(traversal, reason, first, live(first));
  }
  template <class S>
  void report_test(int first, int place) const {
    if (!probe) return;
    probe->packet_test(Stage::primitive, Types::index<S>, first, live(first), lanes);
    probe->test_place(original->rays, first, live(first), place);
  }
  /// For the live rays of the packets from `begin` to `end`. There must be a probe. A local copy
  /// calls this on its `original`.
  [[gnu::cold, gnu::noinline]] void report_arrival(Walk walk, Ref at, int begin, int end) const {
    for (int first = begin; first < end; first += lanes)
      probe->arrive(rays, first, live(first), walk, at);
  }
};

/// Gives the rays from `begin` to `end` no hit, and their own t_max.
inline void clear_hits(const RaySpan rays, int begin, int end) {
  for (int first = begin; first < end; first += lanes) {
    const Float t_max = load<Float>(rays.t_max + first) * rays.t_scale;
    store(rays.distance + first, select(t_max > Float(0), t_max, Float(idle)));
    store(rays.primitive + first, Int(no_hit));
  }
}

/// Calls `action(leaf)` with a leaf of the tree in its own type.
template <class Action>
inline void with_leaf(const BottomLevelBvh& geometry, Ref ref, const Action& action) {
  Types::with(ref.type(), [&]<class S> {
    if constexpr (Bounded<S>) action(geometry.leaf<S>(ref));
  });
}

/// Joins the `marks` of those axes along which a direction is negative. `F` is a float or a vector
/// of them, and `I` the integer of the same width.
template <class I, class F>
inline I marks_of_negative_axes(const Vector3<F>& direction, const Vector3<std::int32_t>& marks) {
  const auto if_negative = [](const F& x, std::int32_t mark) {
    const I all_bits_if_negative = std::bit_cast<I>(x) >> 31;
    return all_bits_if_negative & I(mark);
  };
  return if_negative(direction.x, marks.x) | if_negative(direction.y, marks.y) |
         if_negative(direction.z, marks.z);
}

/// Bit k is set if the direction is negative along axis k.
template <class I = int, class F>
inline I octant_of(const Vector3<F>& direction) {
  return marks_of_negative_axes<I>(direction, {1, 2, 4});
}

}  // namespace raylane::kernel::RAYLANE_ISA
