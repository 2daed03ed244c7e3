#include "trace/exact_hits.hpp"

namespace raylane::kernel {
namespace {

Vec3 sum_at(const Vector3<const float*>& values, const Vector3<const float*>& rests, int i) {
  const Vec3 rounded{values.x[i], values.y[i], values.z[i]};
  return rests.x ? rounded + Vec3{rests.x[i], rests.y[i], rests.z[i]} : rounded;
}

Vec3 exact_origin(const RaySpan& rays, int ray) {
  if (!rays.shares_origin()) return sum_at(rays.origin, rays.origin_rest, ray);
  return vector_of<double>(rays.source.position) + vector_of<double>(rays.source.rest);
}

Vec3 exact_direction(const RaySpan& rays, int ray) {
  return sum_at(rays.direction, rays.direction_rest, ray);
}

Entry entry_of(const InstanceVisit& visit, int ray) {
  return visit.entries ? visit.entries[ray] : Entry{ray, 0};
}

}  // namespace

HitFilter::~HitFilter() = default;

Verdict test_in_top_level(const InstanceVisit& visit, int ray, std::int32_t primitive) {
  const TopLevelBvh& top = visit.top_level;
  const Entry entry = entry_of(visit, ray);
  const auto [placement, face] = top.face_of(entry.key, primitive);
  const auto& [shapes, to_world] = (*top.placements)[placement];
  const auto [a, b, c] = std::get<Triangle>(shapes->shape(face, top.frame.after(to_world)));

  // The origin goes onto the grid too, so that one which lies on a face stays there.
  const auto on_grid = [step = top.corner_grid, by_step = 1 / top.corner_grid](const Vec3& p) {
    return Vec3{std::rint(p.x * by_step), std::rint(p.y * by_step), std::rint(p.z * by_step)} *
           step;
  };
  Verdict verdict = watertight_test({on_grid(a), on_grid(b), on_grid(c)},
                                    on_grid(exact_origin(visit.rays, entry.ray)),
                                    exact_direction(visit.rays, entry.ray));
  if (visit.skipped) verdict.t -= visit.skipped[ray];
  if (visit.distance_scale) verdict.t *= visit.distance_scale[ray];
  return verdict;
}

bool ask_filter(const InstanceVisit& visit, int ray, std::int32_t primitive, const Verdict& verdict,
                float coverage) {
  const Entry entry = entry_of(visit, ray);
  double t = verdict.t;
  if (visit.distance_scale) t /= visit.distance_scale[ray];
  if (visit.skipped) t += visit.skipped[ray];
  return visit.rays.filter->accepts(
      {entry.ray, entry.key, primitive, float(t), coverage, verdict.touch, verdict.winding});
}

AdvancedOrigin advance_to(const BoundingSphere& sphere, const Vec3& origin, const Vec3& direction) {
  const Vec3 along = unit(direction);
  const double to_centre = dot(vector_of<double>(sphere.centre) - origin, along);
  const double skipped = to_centre - 2.0 * sphere.radius;
  if (!(skipped > 0)) return {origin, 0};
  return {origin + along * skipped, skipped};
}

LocalRay local_ray_to_hit(const TopLevelBvh& top_level, const RaySpan& rays, Entry entry, float t) {
  const Instance& instance = top_level.instances[entry.key];
  const Vec3 step = instance.rows * exact_direction(rays, entry.ray);
  const auto [origin, skipped] = advance_to(
      instance.bvh->sphere, instance.to_bottom_level(exact_origin(rays, entry.ray)), step);
  // Only a solid needs t_min, to tell its entry from its exit, so it lies just before the hit. The
  // distance has 6 roundings from the way back: 4 in the instance's scale, a division and a sum.
  // The test places the solid to 8: 2 in the direction, 1 in the offset, 3 in a dot product and 2
  // in the sums. That holds along the ray and across it, and an error across it moves the hit by
  // the tangent of the angle of incidence. No margin covers every angle. This one covers 81°, and
  // beyond that a ray's entry and exit have normals within 18° of each other on a sphere.
  constexpr float steepest_tangent = 6.25F;
  constexpr float margin = roundings(6 + 8) + roundings(8) * steepest_tangent;
  const double distance = t * length(step), least = distance * (1 - margin);
  return {vector_of<float>(origin), vector_of<float>(unit(step)),
          float(std::max(least - skipped, 0.0)), float(distance - skipped)};
}

}  // namespace raylane::kernel
