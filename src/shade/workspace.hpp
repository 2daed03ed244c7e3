/// One thread's working memory for a block of pixels. Like Scratch, it is left uninitialised.
#pragma once

#include <cstdint>

#include "core/picture.hpp"
#include "core/sampling.hpp"
#include "trace/scratch.hpp"

namespace raylane::kernel {

/// For each ray, the blended surface or thin pane that it has just passed. See PassedSurfaceFilter.
template <int Count>
struct PassedSurfaces {
  Column<std::int32_t, Count> primitive, instance;
  Column<float, Count> t_max;  ///< Other hits up to here are in the same place. It is 0 for none.
};

/// Paths, or their shadow rays, between two stages.
struct PathQueue {
  RayBuffer<window_rays> rays;
  Vector3<Column<float, window_rays>> throughput;  ///< Of a shadow ray: the light that it brings.
  Column<float, window_rays> density;  ///< With which its direction was drawn; 0 after a mirror.
  Column<std::int32_t, window_rays> path;  ///< Its pixel's ray, plus `block_rays` for each sample.
  /// Only scenes with glass use these two: a MediumStack for each path, and how often it has
  /// bounced. What glass does is no bounce.
  Column<float, window_rays> media[max_nested_media], bounces;
  PassedSurfaces<window_rays> passed;  ///< Only scenes with thin panes use it.
  int count;
};

struct Workspace {
  using Floats = Column<float, block_rays>;

  /// From the camera, and then from mirrors. After a hit, the origin is the point hit, lifted just
  /// off its surface.
  RayBuffer<block_rays> path;
  Vector3<Floats> face_normal, normal;  ///< Towards the viewer; the second is for shading.
  Vector3<Floats> albedo;               ///< Times this hit's weight in the sample.
  Floats throughput;                    ///< The weight that is left for the next ray.
  Vector3<Floats> weights;              ///< Barycentric coordinates, on a smooth face.
  Vector3<Floats> beyond;               ///< The origin of a ray that passes through.
  Floats passes;                        ///< 1 if the next ray passes through the surface.
  Floats passed_count;                  ///< How many surfaces the ray has passed through.
  PassedSurfaces<block_rays> passed;

  RayBuffer<block_rays> shadow;
  Floats strength;  ///< Of the light that each shadow ray would bring.
  RayBuffer<window_rays> occlusion;
  Floats shift_u, shift_v;  ///< Each pixel's own shift of the occlusion rays.

  /// For each shadow or occlusion ray, the share of light that translucent surfaces let through.
  Vector3<Column<float, window_rays>> transmittance;

  /// For rays that are traced again, as solid glass or the back of a one-sided face stopped them.
  struct {
    Column<float, window_rays> t_max, distance;
    Column<std::int32_t, window_rays> primitive, instance;
  } again;

  PathQueue paths[2], shadows[2];
  Column<Entry, window_rays> hits, spare_hits;

  Column<float, window_rays> clipped_t_min;  ///< Where camera rays meet the near plane.

  Vector3<Floats> sample, sum;
  Column<std::int32_t, block_rays> pixels;  ///< As bytes: red, green, blue, alpha.

  RayCounts rays;
  Scratch scratch;
};

}  // namespace raylane::kernel
