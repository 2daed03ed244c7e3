/// Extents and distances that the shapes' descriptions are made of.
#pragma once

#include "core/vec.hpp"

namespace raylane {

inline double distance_to_segment(const Vec3& point, const Vec3& from, const Vec3& to) {
  const Vec3 along = to - from;
  const double squared = dot(along, along);
  const double part = squared > 0 ? std::clamp(dot(point - from, along) / squared, 0.0, 1.0) : 0;
  return length(point - from - along * part);
}

/// a − b, but exactly 0 where only rounding tells them apart.
inline double difference(double a, double b) {
  return std::abs(a - b) <= 0x1p-44 * std::abs(a) ? 0 : a - b;
}

/// Half the size of a disc's box.
inline Vec3 disc_extent(const Vec3& normal, double radius) {
  const Vec3 s = normal * normal;
  return Vec3{std::sqrt(s.y + s.z), std::sqrt(s.x + s.z), std::sqrt(s.x + s.y)} * radius;
}

/// From `point` to a capped frustum that is centred on the origin; negative inside.
inline double distance_to_frustum(const Vec3& point, const Vec3& axis, double height,
                                  double bottom_radius, double top_radius) {
  // In the half plane through the axis and the point, the surface is three segments.
  const double up = dot(point, axis), half = height / 2;
  const Vec3 flat{length(point - axis * up), up, 0};
  const Vec3 bottom_rim{bottom_radius, -half, 0}, top_rim{top_radius, half, 0};
  const double nearest = std::min({distance_to_segment(flat, {0, -half, 0}, bottom_rim),
                                   distance_to_segment(flat, bottom_rim, top_rim),
                                   distance_to_segment(flat, top_rim, {0, half, 0})});
  const bool inside =
      std::abs(up) < half && flat.x < std::lerp(bottom_radius, top_radius, up / height + 0.5);
  return inside ? -nearest : nearest;
}

inline double distance_to_triangle(const Vec3& point, const Vec3& a, const Vec3& b, const Vec3& c) {
  const Vec3 normal = cross(b - a, c - a);
  const auto within = [&](const Vec3& from, const Vec3& to) {
    return dot(cross(to - from, point - from), normal) > 0;
  };
  if (within(a, b) && within(b, c) && within(c, a)) return std::abs(dot(point - a, unit(normal)));
  return std::min({distance_to_segment(point, a, b), distance_to_segment(point, b, c),
                   distance_to_segment(point, c, a)});
}

}  // namespace raylane
