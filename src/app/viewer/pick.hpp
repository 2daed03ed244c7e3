/// What lies under the pointer.
#pragma once

#include "render/world.hpp"

namespace raylane {

struct Pick {
  std::size_t object;
  double distance;
};

/// The first object along a ray, as a picture shows it.
std::optional<Pick> pick(const World& world, const Vec3& origin, const Vec3& direction);

}  // namespace raylane
