/// Alpha masks. The traversals know nothing of them: a ray that ends in a hole is traced again.
#pragma once

#include "shade/painted_hits.hpp"
#include "trace/entry_points.hpp"

namespace raylane::kernel::RAYLANE_ISA {

/// A bit for each ray of a packet, among those `fresh`, whose hit lies in a hole.
inline unsigned holes_at(const Scenery& scene, const RaySpan& rays, int first, const Mask& fresh) {
  const Int primitives = load<Int>(rays.primitive + first);
  const Mask hit = fresh && float_mask(primitives > Int(no_hit));
  if (!any(hit)) return 0;
  const PaintedHits hits(scene, primitives, load<Int>(rays.instance + first), hit);
  const Vector origin =
      rays.shares_origin() ? vector_of<Float>(rays.source.position) : load(rays.origin, first);
  const Vector step =
      load(rays.direction, first) * select(hit, load<Float>(rays.distance + first), Float(0));
  const UnpackedVector weights(hits.contact(origin, vector_of<Float>(Vec3f{}), step, true).weights);
  unsigned holes = 0;
  for (const int lane : SetBits{bits(hits.finished(hit))}) {
    holes |= unsigned(is_cut_out(hits.spot(lane, weights[lane]))) << lane;
  }
  return holes;
}

[[gnu::noinline]] inline void trace_through_masks(const Shot& shot, const RaySpan& rays,
                                                  Query query, Workspace& work, Probe* probe) {
  const Scenery& scene = shot.scene;
  const auto trace_as = [&](const RaySpan& some, Query what) {
    trace(scene.assembly, some, what, shot.settings.traversal, work.scratch, probe);
  };
  trace_as(rays, scene.materials.masked ? Query::nearest : query);
  if (!scene.materials.masked) return;

  RayBuffer<window_rays>& retry = work.retry;
  RaySpan again = rays;
  again.reach = retry.reach, again.near = retry.near, again.ignore = retry.ignore,
  again.ignore_placed = work.retry_ignore;
  again.distance = retry.distance, again.primitive = retry.primitive,
  again.instance = retry.instance;
  for (int ray = 0; ray < rays.count; ++ray)
    retry.reach[ray] = 1, retry.near[ray] = rays.source.near;
  for (bool any_left = true; any_left;) {
    any_left = false;
    for (int first = 0; first < rays.count; first += lanes) {
      const unsigned holes =
          holes_at(scene, rays, first, load<Float>(retry.reach + first) > Float(0));
      store(retry.reach + first, Float(idle));
      for (const int lane : SetBits{holes}) {
        // The ray starts just before the hole, to find a wall that a decal lies on. After two holes
        // in one place it starts just behind them.
        const int ray = first + lane;
        const float t = rays.distance[ray], margin = 2 * rays.tie;
        retry.near[ray] =
            t * (t > retry.near[ray] * (1 + 2 * margin) ? 1 - margin : 1 + 2 * margin);
        retry.reach[ray] = rays.reach[ray];
        const bool is_flat = scene.assembly.instances.empty() || rays.instance[ray] == no_instance;
        retry.ignore[ray] = is_flat ? rays.primitive[ray] : no_hit;
        work.retry_ignore[ray] = {is_flat ? no_instance : rays.instance[ray], rays.primitive[ray]};
        any_left = true;
      }
    }
    if (any_left) trace_as(again, Query::nearest);
    for (int ray = 0; any_left && ray < rays.count; ++ray) {
      if (!(retry.reach[ray] > 0)) continue;
      rays.distance[ray] = retry.distance[ray], rays.primitive[ray] = retry.primitive[ray],
      rays.instance[ray] = retry.instance[ray];
    }
  }
}

}  // namespace raylane::kernel::RAYLANE_ISA
