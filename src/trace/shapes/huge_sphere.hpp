#pragma once

#include "trace/shapes/sphere.hpp"

namespace raylane::kernel::RAYLANE_ISA {

/// A plane with a slight bend: f(p) = curvature·|p|²/2 + slope·p + offset is 0 on the surface,
/// and near it is the height above it. No term is as large as the radius.
template <>
struct Kernel<HugeSphere> {
  /// Along the ray, f is curvature·t²/2 + climb·t + height.
  template <class F>
  static F distance(const Packed<HugeSphere, F>& sphere, const Ray<F>& ray) {
    const Vector3<F> bend = ray.origin * (sphere.curvature * 0.5F), halfway = sphere.slope + bend;
    const F height =
        flush_rounding(dot(halfway, ray.origin) + sphere.offset, magnitude(halfway * ray.origin));
    const F climb = dot(halfway + bend, ray.direction);
    const F discriminant = climb * climb - sphere.curvature * height * 2.0F;
    const auto crosses = discriminant > F(0);
    if (can_skip(crosses)) return F(miss);

    // Each root in the form that adds terms of one sign.
    const F sum = -(climb + copysign(sqrt(discriminant), climb));
    const F close = height * 2.0F / sum, far = sum * (F(1) / sphere.curvature);
    return Stretch<F>{min(close, far), max(close, far)}.first_beyond(ray.near, crosses);
  }

  static Surface surface(const Packed<HugeSphere, Float>& sphere, const Vector& point) {
    return {direction_of(sphere.slope + point * sphere.curvature), Float(0)};
  }

  static constexpr auto& chart = Kernel<Sphere>::chart;
};

}  // namespace raylane::kernel::RAYLANE_ISA
