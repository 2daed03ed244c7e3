/// The camera's near and far clipping planes.
///
/// Most cameras that have them cut nothing off. So camera rays are first traced without the planes,
/// which lets them use the fastest traversal, and again only if one has hit something too near.
#pragma once

#include "shade/material_hits.hpp"
#include "shade/workspace.hpp"
#include "trace/entry_points.hpp"

namespace raylane::kernel::RAYLANE_ISA {

inline bool has_clipping_planes(const Shot& shot) {
  return shot.near_clip > 0 || shot.far_clip < infinity;
}

/// For camera rays that have been traced.
[[gnu::noinline]] inline void clip_camera_rays(const Shot& shot, RaySpan rays, Workspace& work) {
  const Vector forward = splat(vector_of<float>(shot.lens.forward));
  // The distance along each ray of a packet to the plane at a depth in front of the camera.
  const auto distance_to = [&](float depth, int first) {
    return Float(depth) / max(dot(load(rays.direction, first), forward), Float(0x1p-24F));
  };

  bool any_too_near = false;
  for (int first = 0; first < rays.count; first += lanes) {
    const Float t_min = max(distance_to(shot.near_clip, first), Float(rays.source.t_min));
    store(work.clipped_t_min + first, t_min);
    any_too_near |=
        any(is_hit(rays.primitive + first) && load<Float>(rays.distance + first) < t_min);
  }
  if (any_too_near) {
    rays.t_min = work.clipped_t_min;
    trace(shot.scene.top_level, rays, Query::nearest, shot.settings.traversal, work.scratch,
          nullptr);
  }

  for (int first = 0; first < rays.count; first += lanes) {
    const Mask too_far = is_hit(rays.primitive + first) &&
                         load<Float>(rays.distance + first) > distance_to(shot.far_clip, first);
    for (const int lane : SetBits{bits(too_far)}) {
      rays.distance[first + lane] = infinity;
      rays.primitive[first + lane] = no_hit;
    }
  }
}

}  // namespace raylane::kernel::RAYLANE_ISA
