/// The float64 part of point queries. It is compiled once, and serves every instruction set.
#pragma once

#include "geometry/top_level.hpp"

namespace raylane::kernel {

struct SurfacePoint {
  Vec3 offset;                        ///< From the point that was asked about to this one.
  Vec3 normal;                        ///< Of any length. It is 0 on a face of no area.
  double weight_b = 0, weight_c = 0;  ///< Barycentric coordinates, on a triangle.
};

/// The point of a triangle that is nearest to `point`.
SurfacePoint nearest_on(const Triangle& triangle, const Vec3& point);

/// The same for the surface of a sphere, a cylinder or a cone under any matrix.
SurfacePoint nearest_on_solid(const Shape& solid, const Affine& to_world, const Vec3& point);

/// The distance in the world from a point to a solid that is a primitive of an instance.
double distance_to_solid(const TopLevelBvh& top_level, std::int32_t instance,
                         std::int32_t primitive, const Vec3& point);

/// Half the solid angle of a triangle, which is positive if the point lies behind it.
float half_solid_angle(const Vector3<Vec3f>& corners, const Vec3f& point);

}  // namespace raylane::kernel
