/// The colour and the shading normal at a hit.
#pragma once

#include "reference/shapes.hpp"

namespace raylane::reference {

struct Appearance {
  Vec3 albedo, normal;
};

/// `facing` is the crossing's normal, turned towards the viewer.
Appearance appearance(const Object& object, const Crossing& crossing, const Vec3& point,
                      const Vec3& facing);

}  // namespace raylane::reference
