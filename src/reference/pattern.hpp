/// An object's material at a hit.
#pragma once

#include "reference/model.hpp"

namespace raylane::reference {

/// `facing` is the crossing's normal, turned towards the viewer, as the result's is.
Look look_at(const Object& object, const Crossing& crossing, const Vec3& point, const Vec3& facing,
             bool linear);

}  // namespace raylane::reference
