/// A world that is one mesh under a matrix. It has no seams, and its coordinates are fitted to that
/// mesh. So unlike in entry.hpp, float32 is enough for the transform, and the hits need no merging.
#pragma once

#include "trace/entry_points.hpp"
#include "trace/exact_hits.hpp"
#include "trace/hits.hpp"

namespace raylane::kernel::RAYLANE_ISA {

/// Whether the world is one instance, whose matrix scales so evenly that it hardly magnifies
/// float32's rounding.
inline bool is_lone_instance(const TopLevelBvh& top_level) {
  if (top_level.instances.size() != 1) return false;
  // The determinant is the volume that the rows span. No matrix has more than the cube of its
  // longest row, and one that squashes some direction by a factor k has k times less. So that ratio
  // bounds k. It also counts a rotation as up to 5.2, as lengths here are L1 norms, and a stretch
  // by k as k², which errs on the safe side. At the limit, 18 of float32's 24 bits are left.
  constexpr float most_ratio = 64;
  const auto [x, y, z] = rows_of<float>(top_level.instances[0].rows);
  const float longest = max(max(l1_norm(x), l1_norm(y)), l1_norm(z));
  return longest * longest * longest < most_ratio * abs(dot(x, cross(y, z)));
}

/// Fills `inner` with the rays in the instance's coordinates, and notes each one's distance scale.
RAYLANE_HOT [[gnu::noinline]] inline RaySpan transform_all(const Instance& instance,
                                                           const RaySpan rays,
                                                           TopLevelScratch& own) {
  RaySpan inner = rays;
  inner.direction = {own.inner.direction.x, own.inner.direction.y, own.inner.direction.z};
  inner.t_max = own.inner.t_max;
  inner.t_scale = 1;
  inner.t_min = rays.t_min || rays.source.t_min > 0 ? +own.inner.t_min : nullptr;
  const Pose<float> pose = pose_of(instance);
  const Vector3<Vector> rows = rows_of<Float>(pose.rows);

  if (rays.shares_origin()) {
    inner.source.position = vector_of<float>(instance.to_bottom_level(
        vector_of<double>(rays.source.position) + vector_of<double>(rays.source.rest)));
  } else {
    inner.origin = {own.inner.origin.x, own.inner.origin.y, own.inner.origin.z};
    const Vector pivot = splat(pose.pivot), pivot_rest = splat(pose.pivot_rest);
    for (int first = 0; first < rays.count; first += lanes)
      store(own.inner.origin, first, rows * (load(rays.origin, first) - pivot - pivot_rest));
  }

  Vector direction{};
  Float distance_scale(1);
  for (int first = 0; first < rays.count; first += lanes) {
    if (first == 0 || !rays.shares_direction) {
      const Vector step = rows * load(rays.direction, first);
      distance_scale = max(length(step), Float(tiny));
      direction = step * (Float(1) / distance_scale);
    }
    store(own.inner.direction, first, direction);
    store(own.distance_scale + first, distance_scale);
    store(own.inner.t_max + first,
          load<Float>(rays.t_max + first) * (distance_scale * rays.t_scale));
    if (!inner.t_min) continue;
    const Float t_min = rays.t_min ? load<Float>(rays.t_min + first) : Float(rays.source.t_min);
    store(own.inner.t_min + first, t_min * beyond_t_min * distance_scale);
  }
  return inner;
}

/// Takes the hits' distances back to the top level's units.
inline void unscale_distances(const RaySpan rays, const TopLevelScratch& own) {
  for (int first = 0; first < rays.count; first += lanes)
    store(rays.distance + first,
          load<Float>(rays.distance + first) / load<Float>(own.distance_scale + first));
}

}  // namespace raylane::kernel::RAYLANE_ISA
