/// The caller's own rays, on any back end.
#pragma once

#include "render/world.hpp"

namespace raylane {

/// As Renderer's `intersect` or, if `hits` is null, its `occluded`.
std::optional<std::string> answer(const World& world, const Rays& rays, const Hits* hits,
                                  std::span<std::uint8_t> blocked, const TraceOptions& options);

struct Pick {
  std::size_t object;
  double distance;
};

/// The first object along a ray, as a picture shows it.
std::optional<Pick> pick(const World& world, const Vec3& origin, const Vec3& direction);

}  // namespace raylane
