/// Extents and distances that the shapes' descriptions are made of.
#pragma once

#include "core/vec.hpp"

namespace raylane {

/// a − b, but exactly 0 where only rounding tells them apart.
double difference(double a, double b);

/// Half the size of a disc's box.
Vec3 disc_extent(const Vec3& normal, double radius);

/// From `point` to a capped frustum that is centred on the origin; negative inside.
double distance_to_frustum(const Vec3& point, const Vec3& axis, double height, double bottom_radius,
                           double top_radius);

double distance_to_triangle(const Vec3& point, const Vec3& a, const Vec3& b, const Vec3& c);

}  // namespace raylane
