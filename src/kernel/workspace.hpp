/// One thread's working memory. The kernels allocate nothing, and read nothing here that they
/// have not written, so it is left uninitialised and only the parts in use cost pages.
#pragma once

#include <cstdint>
#include <memory>

#include "flat/geometry.hpp"
#include "kernel/ray_span.hpp"

namespace raylane::kernel {

/// One ray with the terms of the box test, in one cache line.
struct alignas(64) LoneRay {
  Vec3f inverse, scaled_origin;
  float distance;
  std::int32_t primitive;
  Vec3f origin, direction;
  std::int32_t index;  ///< In its span.
};

/// The rays that have reached one node of a stream's path.
struct StreamLevel {
  Column<std::int32_t, block_rays> rays;
  Column<std::int32_t, block_rays> children;  ///< For each of those, a bit for each that it enters.
};

/// For traversal.
struct Scratch {
  explicit Scratch(const flat::Geometry& geometry)
      : levels(std::make_unique_for_overwrite<StreamLevel[]>(geometry.depth + 1)) {}

  // Sorting by direction.
  Column<std::int32_t, block_rays> unsorted, cell, sorted_from;
  Column<std::int32_t, block_rays> map_x, map_y;  ///< The bits of floats.
  std::uint16_t cell_start[block_rays + 1];
  RayBuffer<block_rays> sorted;

  // Streams.
  Column<std::int32_t, stream_rays> waiting, octant, in_octant;
  LoneRay stream[block_rays];
  std::unique_ptr<StreamLevel[]> levels;
};

/// For a block of pixels.
struct Workspace {
  explicit Workspace(const flat::Geometry& geometry) : scratch(geometry) {}

  using Floats = Column<float, block_rays>;

  /// From the camera, and then from mirrors. After a hit, the origin is the point hit, lifted just
  /// off its surface.
  RayBuffer<block_rays> path;
  Vector3<Floats> face_normal, normal;  ///< Towards the viewer; the second is for shading.
  Vector3<Floats> albedo;               ///< Times this hit's share of the sample.
  Floats share;                         ///< What is left for the mirror ray.

  RayBuffer<block_rays> shadow;
  Floats strength;  ///< Of the light that each shadow ray would bring.
  RayBuffer<stream_rays> occlusion;
  Floats shift_u, shift_v;  ///< Each pixel's own shift of the occlusion rays.

  Vector3<Floats> sample, sum;
  Column<std::int32_t, block_rays> pixels;  ///< As bytes: red, green, blue, alpha.

  Scratch scratch;
};

}  // namespace raylane::kernel
