// One ray by itself, from the caller's coordinates to its hit. It is laid out in no packet, and
// goes straight to the single-ray traversal.
#include "trace/entry_points.hpp"
#include "trace/import.hpp"
#include "trace/traversal/single.hpp"

namespace raylane::kernel::RAYLANE_ISA {
namespace {

/// `Plain` promises that there is no probe and no alpha mask. The compiler then drops the tests for
/// those, and keeps the whole job in registers.
template <Query Q, bool Plain>
RAYLANE_HOT [[gnu::noinline]] LoneHit trace_alone(const TopLevelBvh& top_level, const LoneRay& ray,
                                                  Scratch& scratch, Probe* probe) {
  constexpr LoneHit no_lone_hit{infinity, no_hit};
  const Vec3f origin = vector_of<float>(top_level.frame.to_local(ray.origin));
  if (is_far_from(top_level, origin)) [[unlikely]]
    return {infinity, no_hit, true};

  const auto scale = float(top_level.frame.scale);
  const Vec3f direction = unit_direction(ray.direction);
  const float t_min = float(ray.t_min) * scale;
  float distance = float(ray.t_max) * scale;
  const bool makes_sense = distance > max(t_min, 0.0F) && t_min < infinity && is_in_range(origin) &&
                           l1_norm(direction) > 0;
  if (!makes_sense) return no_lone_hit;

  std::int32_t primitive = no_hit;
  const RaySpan span{.count = 1,
                     .source = {origin, max(t_min, 0.0F)},
                     .direction = {&direction.x, &direction.y, &direction.z},
                     .distance = &distance,
                     .primitive = &primitive};
  Job<Q> job{*top_level.instances[0].bvh, span, scratch, Plain ? nullptr : probe};
  if constexpr (Plain) {
    job.filters_hits = false;
    job.original = nullptr;
  }
  if (job.probe) job.probe->take(Traversal::single, Reason::few_rays, 0, 1);
  trace_one_ray(job);
  return primitive == no_hit ? no_lone_hit : LoneHit{distance / scale, primitive};
}

}  // namespace

LoneHit trace_lone_ray(const TopLevelBvh& top_level, const LoneRay& ray, Query query,
                       Scratch& scratch, Probe* probe) {
  const bool is_plain = !probe && top_level.instances[0].bvh->is_opaque();
  if (query == Query::any) {
    return is_plain ? trace_alone<Query::any, true>(top_level, ray, scratch, probe)
                    : trace_alone<Query::any, false>(top_level, ray, scratch, probe);
  }
  return is_plain ? trace_alone<Query::nearest, true>(top_level, ray, scratch, probe)
                  : trace_alone<Query::nearest, false>(top_level, ray, scratch, probe);
}

}  // namespace raylane::kernel::RAYLANE_ISA
