/// Back-face culling, which glTF asks for where a material is not `doubleSided`.
///
/// It applies to *view rays*: those from the camera, also through glass and blended surfaces, until
/// their first bounce. A closed mesh that is seen from outside shows them no backs. So they are
/// traced without a filter, and shading, which finds each hit's side anyway, looks out for a culled
/// back. Only if it meets one are the rays that have hit such backs traced again.
#pragma once

#include "shade/back_faces.hpp"
#include "shade/pass.hpp"

namespace raylane::kernel::RAYLANE_ISA {

/// Those of the lanes which see their hits `from_behind` whose faces are culled.
inline Mask culled_backs(const Scenery& scene, const Int& primitives, const Int& instances,
                         const Mask& from_behind) {
  std::int32_t primitive[lanes], instance[lanes];
  store(primitive, primitives);
  store(instance, instances);
  unsigned culled = 0;
  for (const int lane : SetBits{bits(from_behind)}) {
    if (has_culled_back(scene.materials, scene.top_level.face_of(instance[lane], primitive[lane])))
      culled |= 1U << lane;
  }
  return mask_of(culled);
}

/// The same for the `chosen` lanes of a packet of rays that have been traced.
RAYLANE_HOT inline Mask culled_backs(const Scenery& scene, const RaySpan& rays, int first,
                                     const Mask& chosen) {
  const Mask hit = chosen && is_hit(rays.primitive + first);
  if (!any(hit)) return hit;
  const Int primitives = load<Int>(rays.primitive + first),
            instances = load<Int>(rays.instance + first);
  const Vector origin =
      rays.shares_origin() ? splat(rays.source.position) : load(rays.origin, first);
  const Vector direction = load(rays.direction, first);
  const Vector step = direction * select(hit, load<Float>(rays.distance + first), Float(0));
  const Vector normal = PacketHits(scene.top_level, primitives, instances, hit)
                            .contact(origin, splat(0), step, false)
                            .normal;
  return culled_backs(scene, primitives, instances, hit && dot(normal, direction) > Float(0));
}

/// Gives each view ray that has hit a culled back its next hit, or a miss. `rays` have been traced,
/// and `are_view_rays(first)` tells the view rays among their packet at `first`. Afterwards,
/// `work.again.t_max` is idle for all but the rays that were traced again.
template <class AreViewRays>
[[gnu::noinline]] void cull_back_faces(const Pass& pass, RayKind kind, const RaySpan& rays,
                                       const AreViewRays& are_view_rays) {
  const Shot& shot = pass.shot;
  auto& again = pass.work.again;
  for (int first = 0; first < rays.count; first += lanes) {
    const Mask culled = culled_backs(shot.scene, rays, first, are_view_rays(first));
    store(again.t_max + first, select(culled, load<Float>(rays.t_max + first), Float(idle)));
  }

  BackFaceFilter filter(shot.scene.top_level, shot.scene.materials, rays.direction, rays.filter);
  RaySpan filtered = rays;
  filtered.t_max = again.t_max;
  filtered.distance = again.distance;
  filtered.primitive = again.primitive;
  filtered.instance = again.instance;
  filtered.tie = picture_tie;
  filtered.layers_break_ties = true;
  filtered.filter = &filter;
  trace(shot.scene.top_level, filtered, Query::nearest, shot.settings.traversal, pass.work.scratch,
        nullptr);
  if (kind == RayKind::primary && has_clipping_planes(shot))
    clip_camera_rays(shot, filtered, pass.work);

  for (int first = 0; first < rays.count; first += lanes) {
    const Mask culled = load<Float>(again.t_max + first) > Float(0);
    const auto replace = [&]<class F>(auto* values, const F& others) {
      store(values + first, select(culled, others, load<F>(values + first)));
    };
    replace(rays.distance, load<Float>(again.distance + first));
    replace(rays.primitive, load<Int>(again.primitive + first));
    replace(rays.instance, load<Int>(again.instance + first));
  }
}

}  // namespace raylane::kernel::RAYLANE_ISA
