/// Rays as the traversals take them: a structure of arrays, in the coordinates of one tree.
#pragma once

#include <cstdint>

#include "core/rounding.hpp"
#include "core/vec.hpp"
#include "raylane/query.hpp"

namespace raylane::kernel {

class HitFilter;
struct InstanceVisit;

enum class Query {
  nearest,  ///< Finds each ray's first hit.
  any,      ///< Finds some hit between each ray's t_min and t_max; the distance means nothing.
};

/// The widest packet. Our own arrays of rays are aligned to it, and hold a multiple of it.
inline constexpr int widest = 16;

/// The t_max of a place in the arrays that holds no ray. Any t_max not above 0 will do.
inline constexpr float idle = -1;

/// As many rays as are looked at together, for what they have in common.
inline constexpr int window_rays = 16'384;

/// A point that many rays start from.
struct Source {
  Vec3f position{};
  /// Hits nearer than this do not count. It is 0 unless a surface passes through the point.
  float t_min = 0;
  Vec3f rest{};  ///< What rounding took from the position.
};

/// A ray with the instance that it is about to enter, or with its key for sorting.
struct Entry {
  std::int32_t ray, key;
};

/// The index that a ray had before it was sorted: see RaySpan::sorted_from, which may be null.
[[gnu::always_inline]] inline int index_before_sorting(const Entry* sorted_from, int run_length,
                                                       int ray) {
  if (!sorted_from) return ray;
  const int within_run = run_length - 1;
  return (sorted_from[ray >> __builtin_ctz(run_length)].ray & ~within_run) + (ray & within_run);
}

/// At most a window of rays, and their hits. A hit is an instance of the top level, a primitive of
/// that instance's tree, and a distance. See PacketHits for its normal and barycentrics.
struct RaySpan {
  int count = 0;                      ///< Rays: a multiple of `lanes`, or a lone one.
  Source source{};                    ///< The origin of all, if `origin` is null.
  Vector3<const float*> origin{};     ///< Finite.
  Vector3<const float*> direction{};  ///< Of unit length; finite even where idle.
  const float* t_max = nullptr;       ///< May be infinite.
  float* distance = nullptr;          ///< Out. For a miss it is `t_max` × `t_scale`.
  std::int32_t* primitive = nullptr;  ///< Out. May be `no_hit`.
  std::int32_t* instance = nullptr;   ///< Out. Means nothing where there is no hit.
  float t_scale = 1;                  ///< From the units of `t_max` to the tree's.
  /// Hits whose distances differ by less than this fraction tie, and the earliest face wins. It is
  /// no bound on the error. It covers a face that is repeated, whose test rounds alike but for the
  /// 3 roundings of a dot product and the 1 of a division. Pictures set a wider one.
  float tie = roundings(4);
  bool layers_break_ties = false;  ///< For pictures: see layers.hpp.
  bool shares_direction = false;   ///< If set, it is known to be so.
  const float* t_min = nullptr;    ///< For each ray, in place of the source's.
  HitFilter* filter = nullptr;     ///< Without one, a translucent surface stops a ray.
  /// For rays whose filter only counts crossings, and so never stops them. Those in the interior of
  /// a triangle, which are nearly all, are then not reported but added up in `primitive`.
  bool tallies_crossings = false;

  // Read by the top level alone. Each may be null.

  const query::Face* ignore_face = nullptr;  ///< A face that the ray never hits.
  /// What rounding took from origins and directions. It matters to a small instance far away.
  Vector3<const float*> origin_rest{}, direction_rest{};

  // Set by the top level, for a bottom-level tree.

  const InstanceVisit* visit = nullptr;  ///< Whose rays these are.
  const std::int32_t* ignore = nullptr;  ///< `ignore_face` as a primitive of this tree.
  /// Where there are several instances, a ray must get the same verdict on both sides of a seam
  /// between two. So doubts are decided on the ray and the triangle as they are in the top level,
  /// in float64. This is how far rounding may have moved the two apart on their way here.
  float position_error = 0;
  bool decides_in_top_level = false;
  /// The rays were a beam in the top level, but have no origin or direction in common here.
  bool is_split_beam = false;

  // Set for rays that have been sorted.

  /// Runs of `run_length` rays have stayed together. This has one ray of each, by its old index.
  const Entry* sorted_from = nullptr;
  int run_length = 1;  ///< A power of two.

  // A copy of these that was not inlined would be shared between instruction sets.

  [[nodiscard, gnu::always_inline]] bool shares_origin() const { return origin.x == nullptr; }

  [[nodiscard, gnu::always_inline]] int index_before_sorting(int ray) const {
    return kernel::index_before_sorting(sorted_from, run_length, ray);
  }

  [[nodiscard, gnu::always_inline]] RaySpan part(int first, int length) const {
    RaySpan p = *this;
    p.count = length;
    const auto skip = [&](auto*&... arrays) { ((arrays += arrays ? first : 0), ...); };
    for (auto* v : {&p.origin, &p.origin_rest, &p.direction, &p.direction_rest})
      skip(v->x, v->y, v->z);
    skip(p.t_max, p.distance, p.primitive, p.instance, p.t_min, p.ignore_face);
    return p;
  }
};

/// An aligned array with a spare packet at its end. That also keeps arrays that lie side by side
/// from falling on the same cache sets.
template <class T, int Count>
struct alignas(64) Column {
  union {
    T values[Count + widest];
  };

  Column() {}  // NOLINT(modernize-use-equals-default): that would initialise the values.

  operator T*() { return values; }
  operator const T*() const { return values; }
};

/// Storage behind a RaySpan.
template <int Count>
struct RayBuffer {
  Vector3<Column<float, Count>> origin, direction;
  Column<float, Count> t_max, distance, t_min;
  Column<std::int32_t, Count> primitive, instance, ignore;

  /// With no `t_min` or `ignore`.
  [[gnu::always_inline]] RaySpan from(const Source& source, int count) {
    return {count, source,   {},        {direction.x, direction.y, direction.z},
            t_max, distance, primitive, instance};
  }
  [[gnu::always_inline]] RaySpan scattered(int count) {
    RaySpan span = from({}, count);
    span.origin = {origin.x, origin.y, origin.z};
    return span;
  }
};

}  // namespace raylane::kernel
