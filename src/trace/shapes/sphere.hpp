#pragma once

#include "trace/shape.hpp"

namespace raylane::kernel::RAYLANE_ISA {

template <>
struct Kernel<Sphere> {
  /// Goes to the line's closest approach to the centre, and from there half a chord each way.
  /// The textbook b² − c subtracts two squares of the sphere's distance, which in float32 loses a
  /// small sphere altogether; here both squares are of the size of the radius.
  template <class F>
  static F distance(const Packed<Sphere, F>& sphere, const Ray<F>& ray) {
    const Vector3<F> to_centre = sphere.centre - ray.origin;
    const F closest = dot(to_centre, ray.direction);
    const Vector3<F> aside = to_centre - ray.direction * closest;
    const F half_chord_squared = sphere.radius * sphere.radius - dot(aside, aside);
    if (can_skip(half_chord_squared >= F(0))) return F(miss);

    // A lane that misses gets a NaN, which fails every comparison.
    const F half_chord = sqrt(half_chord_squared), entry = closest - half_chord;
    const F t = select(entry > ray.near, entry, closest + half_chord);
    return select(t > ray.near, t, F(miss));
  }

  static std::array<Ball<Row>, 1> hull(const Packed<Sphere, Row>& sphere) {
    return {{{sphere.centre, sphere.radius}}};
  }

  static Surface surface(const Packed<Sphere, Float>& sphere, const Vector& point) {
    return {direction_of(point - sphere.centre), sphere.radius};
  }

  /// Longitude and latitude.
  static Chart chart(const Vector& /*point*/, const Vector& normal, const Float& /*diameter*/) {
    const Float from_pole = atan2(sqrt(normal.x * normal.x + normal.z * normal.z), normal.y);
    return round_chart(normal, from_pole * float(cells_around / std::numbers::pi));
  }
};

}  // namespace raylane::kernel::RAYLANE_ISA
