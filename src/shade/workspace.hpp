/// One thread's working memory for a block of pixels. Like Scratch, it is left uninitialised.
#pragma once

#include <cstdint>

#include "core/block.hpp"
#include "trace/scratch.hpp"

namespace raylane::kernel {

struct Workspace {
  using Floats = Column<float, block_rays>;

  /// From the camera, and then from mirrors. After a hit, the origin is the point hit, lifted just
  /// off its surface.
  RayBuffer<block_rays> path;
  Vector3<Floats> face_normal, normal;  ///< Towards the viewer; the second is for shading.
  Vector3<Floats> albedo;               ///< Times this hit's weight in the sample.
  Floats throughput;                    ///< The weight that is left for the mirror ray.

  RayBuffer<block_rays> shadow;
  Floats strength;  ///< Of the light that each shadow ray would bring.
  RayBuffer<window_rays> occlusion;
  Floats shift_u, shift_v;  ///< Each pixel's own shift of the occlusion rays.

  Vector3<Floats> sample, sum;
  Column<std::int32_t, block_rays> pixels;  ///< As bytes: red, green, blue, alpha.

  Scratch scratch;
};

}  // namespace raylane::kernel
