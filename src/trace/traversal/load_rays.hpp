/// From a span, which has an array for each field, to SingleRays, which have all of one ray's
/// fields in one cache line. The traversals that take one ray at a time read those.
#pragma once

#include "trace/traversal/job.hpp"

namespace raylane::kernel::RAYLANE_ISA {

/// The last four bytes of a SingleRay, `near_side` and `octant`, as one little-endian word. `F` is
/// a float or a vector of them.
template <class I, class F>
inline I sides_and_octant(const Vector3<F>& direction) {
  const auto mark = [](int axis) {
    const std::int32_t near_side = fan << 8 * axis, octant = 1 << axis << 24;
    return near_side | octant;
  };
  return marks_of_negative_axes<I>(direction, {mark(0), mark(1), mark(2)});
}

/// A SingleRay's fields in their order, for one ray or with a ray in each lane.
template <class F, class I>
inline std::array<F, 16> fields_of(const Vector3<F>& origin, const Vector3<F>& direction,
                                   const F& t_min, const F& t_max, const I& number) {
  const Vector3<F> inverse{safe_inverse(direction.x), safe_inverse(direction.y),
                           safe_inverse(direction.z)};
  const Vector3<F> scaled_origin = origin * inverse;
  // clang-format off
  return {inverse.x, inverse.y, inverse.z,
          scaled_origin.x, scaled_origin.y, scaled_origin.z,
          t_min, t_max, std::bit_cast<F>(number),
          origin.x, origin.y, origin.z,
          direction.x, direction.y, direction.z,
          std::bit_cast<F>(sides_and_octant<I>(direction))};
  // clang-format on
}

template <Query Q>
inline void load_ray(const Job<Q>& job, int number, SingleRay& ray) {
  ray = std::bit_cast<SingleRay>(fields_of(job.origin_of(number), job.direction_of(number),
                                           job.template t_min<float>(number),
                                           job.rays.distance[number], number));
}

/// Loads a packet's worth of rays. `pick(array)` gives their values from one of the span's arrays.
/// Each field is worked out for all lanes at once, and then the fields are transposed. That takes a
/// fraction of the instructions of loading each ray alone.
template <Query Q, class Pick>
inline void load_rays(const Job<Q>& job, const Int& numbers, const Pick& pick, SingleRay* rays) {
  const RaySpan& span = job.rays;
  const auto pick_vector = [&](const Vector3<const float*>& arrays) {
    return Vector{pick(arrays.x), pick(arrays.y), pick(arrays.z)};
  };
  std::array<Float, 16> fields = fields_of(
      span.shares_origin() ? splat(span.source.position) : pick_vector(span.origin),
      pick_vector(span.direction), span.t_min ? pick(span.t_min) : Float(span.source.t_min),
      pick(span.distance), numbers);
#pragma GCC unroll 16
  for (int field = 0; field < 16; field += lanes) {
    transpose(&fields[field]);
#pragma GCC unroll 16
    for (int lane = 0; lane < lanes; ++lane) {
      store_bits(reinterpret_cast<char*>(rays + lane) + field * sizeof(float),
                 std::bit_cast<Int>(fields[field + lane]));
    }
  }
}

/// The packet that starts at ray `first`.
template <Query Q>
inline void load_packet(const Job<Q>& job, int first, SingleRay* rays) {
  const auto pick = [&](const float* array) { return load<Float>(array + first); };
  load_rays(job, lane_numbers() + first, pick, rays);
}

/// The rays that a vector's worth of `numbers` name.
template <Query Q>
inline void gather_rays(const Job<Q>& job, const std::int32_t* numbers, SingleRay* rays) {
  const auto pick = [&](const float* array) { return gather_lanes(array, numbers); };
  load_rays(job, load<Int>(numbers), pick, rays);
}

}  // namespace raylane::kernel::RAYLANE_ISA
