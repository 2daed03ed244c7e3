#include "trace/points/float64.hpp"

namespace raylane::kernel {

SurfacePoint nearest_on(const Triangle& triangle, const Vec3& point) {
  const Vec3 ab = triangle.b - triangle.a, ac = triangle.c - triangle.a, ap = point - triangle.a;
  const Vec3 normal = cross(ab, ac);
  const auto at = [&](double b, double c) {
    return SurfacePoint{ab * b + ac * c - ap, normal, b, c};
  };

  // First try the foot of the perpendicular. In a triangle of length L and width W, barycentric
  // weights place it to within about 2⁻⁵² L² / W. The nearest point of an edge is within W of it.
  // The two errors are equal at W = 2⁻²⁶ L, so a thinner triangle counts as its edges alone, and
  // the error is never over 2⁻²⁶ L. The normal's length is about W L.
  constexpr double least_aspect = 0x1p-26;
  const double ab_squared = dot(ab, ab), ac_squared = dot(ac, ac),
               area_squared = dot(normal, normal);
  const double length_squared = std::max(ab_squared, ac_squared);
  if (area_squared > least_aspect * least_aspect * length_squared * length_squared) {
    const Vec3 turned = cross(normal, ap);
    const double b = dot(turned, ac), c = -dot(turned, ab);
    if (std::min(std::min(b, c), area_squared - b - c) >= 0)
      return at(b / area_squared, c / area_squared);
  }

  // Otherwise the nearest point is on one of the three edges. An edge of no length gives 0 / 0,
  // which the order of these arguments turns into 0.
  const auto share = [](double part, double whole) {
    return std::min(1.0, std::max(0.0, part / whole));
  };
  const Vec3 bc = ac - ab;
  const double along_bc = share(dot(ap - ab, bc), dot(bc, bc));
  const double b[]{share(dot(ap, ab), ab_squared), 0, 1 - along_bc};
  const double c[]{0, share(dot(ap, ac), ac_squared), along_bc};
  const Vec3 offsets[]{ab * b[0] - ap, ac * c[1] - ap, ab + bc * along_bc - ap};
  const double squares[]{dot(offsets[0], offsets[0]), dot(offsets[1], offsets[1]),
                         dot(offsets[2], offsets[2])};
  const int of_two = int(squares[1] < squares[0]), edge = squares[2] < squares[of_two] ? 2 : of_two;
  return {offsets[edge], normal, b[edge], c[edge]};
}

float half_solid_angle(const Vector3<Vec3f>& corners, const Vec3f& point) {
  const auto towards = [&](const Vec3f& corner) {
    return vector_of<double>(corner) - vector_of<double>(point);
  };
  const Vec3 a = towards(corners.x), b = towards(corners.y), c = towards(corners.z);
  const double to_a = length(a), to_b = length(b), to_c = length(c);
  return float(std::atan2(dot(a, cross(b - a, c - a)), to_a * to_b * to_c + dot(a, b) * to_c +
                                                           dot(b, c) * to_a + dot(c, a) * to_b));
}

}  // namespace raylane::kernel
