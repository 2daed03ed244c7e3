/// From a ray within a bottom-level tree back to the top level, where it is known in float64.
#pragma once

#include "geometry/top_level.hpp"
#include "trace/hit_filter.hpp"
#include "trace/ray_span.hpp"

namespace raylane::kernel {

/// Some of the top level's rays, while they are traced through instances of one bottom-level tree.
struct InstanceVisit {
  const TopLevelBvh& top_level;
  const RaySpan& rays;  ///< The top level's.
  /// Which ray each is, and in which instance. Null if all are in the first, in their order.
  const Entry* entries = nullptr;
  /// A distance t in the top level is (t − `skipped`)·`distance_scale` in the instance. Null
  /// stands for 1 and for 0.
  const float *distance_scale = nullptr, *skipped = nullptr;
};

// In these, `ray` is an index among those of the visit, and distances are the instance's.

/// The watertight test, on the ray and the triangle as they are in the top level.
Verdict test_in_top_level(const InstanceVisit& visit, int ray, std::int32_t primitive);

/// Whether the rays' filter accepts a hit.
bool ask_filter(const InstanceVisit& visit, int ray, std::int32_t primitive, const Verdict& verdict,
                float coverage);

/// A distance is rounded twice on its way into an instance, and twice on its way out. With t_min
/// moved on by this factor, a hit still lies strictly beyond it when it is back in the top level.
inline constexpr float beyond_t_min = 1 + roundings(6);

/// From more than this many radii, float32 would place a ray too coarsely, and leave all small
/// triangles in doubt. So an origin that is farther from the top level is moved up to it, in
/// float64, and rays give up a shared origin that is farther from an instance. An origin that is
/// not shared is moved up to each instance from any distance: see top_level/entry.hpp.
inline constexpr float farthest_origin = 1024;

struct AdvancedOrigin {
  Vec3 origin;
  double skipped;  ///< How far along the ray it has moved.
};

/// Moves along a direction of any length to just before the sphere, if that is ahead.
AdvancedOrigin advance_to(const BoundingSphere& sphere, const Vec3& origin, const Vec3& direction);

/// A ray in an instance's coordinates that starts near it.
struct LocalRay {
  Vec3f origin, direction;
  float t_min, t;  ///< A hit that was found at about `t` lies beyond `t_min`.
};

/// For a ray of the top level that has hit an instance at distance `t`.
LocalRay local_ray_to_hit(const TopLevelBvh& top_level, const RaySpan& rays, Entry entry, float t);

}  // namespace raylane::kernel
