#pragma once

#include "kernel/shape.hpp"

namespace raylane::kernel::RAYLANE_ISA {

template <>
struct Kernel<Triangle> {
  /// Solves origin + t·direction = a + u·ab + v·ac by Cramer's rule: each unknown is a triple
  /// product over `area`, twice the triangle's area as the ray sees it.
  ///
  /// It is watertight because each edge is moved out by `slack`, a bound on the rounding error of
  /// its test. A ray on a shared edge or corner may hit both triangles, but cannot miss both.
  template <class F>
  static F distance(const Packed<Triangle, F>& triangle, const Ray<F>& ray) {
    const Vector3<F> ab = triangle.b - triangle.a, ac = triangle.c - triangle.a;
    const Vector3<F> normal = cross(ab, ac), to_a = triangle.a - ray.origin;
    const F size = max(magnitude(ab), magnitude(ac));
    const F slack = (magnitude(to_a) + size * 8.0F) * (size * 0x1p-23F);

    const F signed_area = dot(normal, ray.direction), sign = copysign(F(1), signed_area);
    const Vector3<F> moment = cross(to_a, ray.direction);
    const F area = abs(signed_area), u = dot(moment, ac) * sign, v = -dot(moment, ab) * sign;
    const F inset = min(min(u, v), area - u - v);
    const auto crosses = inset >= -slack;
    if (can_skip(crosses)) return F(miss);

    // A hit in the slack loses the tie with a neighbour that the ray is really inside.
    const F t = dot(normal, to_a) / signed_area * select(inset < F(0), F(1 + 1.5F * tie), F(1));
    // Seen edge on, there is nothing but slack.
    return select(crosses && area > slack && t > ray.near, t, F(miss));
  }

  static std::array<Ball<Row>, 3> hull(const Packed<Triangle, Row>& t) {
    return {{{t.a, Row(0)}, {t.b, Row(0)}, {t.c, Row(0)}}};
  }

  static Surface surface(const Packed<Triangle, Float>& triangle, const Vector& /*point*/) {
    const Vector ab = triangle.b - triangle.a, ac = triangle.c - triangle.a;
    const Float shrink = Float(1) / (magnitude(ab) + magnitude(ac));
    const Vector normal = direction_of(cross(ab * shrink, ac * shrink));
    // Only rounding along the normal matters, so a level floor has none, however large it is.
    return {normal, max(magnitude(normal * ab), magnitude(normal * ac))};
  }

  static Chart chart(const Vector& point, const Vector& normal, const Float& /*girth*/) {
    return flat_chart(point, normal);
  }

  /// The shares of the three corners in a point, for smooth shading.
  static Vector corner_shares(const Packed<Triangle, Float>& triangle, const Vector& point) {
    const Vector ab = triangle.b - triangle.a, ac = triangle.c - triangle.a;
    const Vector normal = cross(ab, ac), offset = point - triangle.a;
    const Float scale = Float(1) / dot(normal, normal);
    const Float b = dot(cross(offset, ac), normal) * scale;
    const Float c = dot(cross(ab, offset), normal) * scale;
    return {Float(1) - b - c, b, c};
  }
};

}  // namespace raylane::kernel::RAYLANE_ISA
