/// The caller's own rays, on any back end.
#pragma once

#include <optional>
#include <string>

#include "raylane/tracing.hpp"
#include "render/world.hpp"

namespace raylane {

// As Renderer's.
std::optional<std::string> intersect(const World& world, const Rays& rays, const Hits& hits,
                                     const TraceOptions& options);
std::optional<std::string> occluded(const World& world, const Rays& rays,
                                    std::span<std::uint8_t> blocked, const TraceOptions& options);

struct Pick {
  std::size_t object;
  double distance;
};

/// The first object along a ray, as a picture shows it.
std::optional<Pick> pick(const World& world, const Vec3& origin, const Vec3& direction);

}  // namespace raylane
