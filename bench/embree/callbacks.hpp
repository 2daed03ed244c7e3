/// SIMD intersection callbacks for Embree's user geometry. Included by unit.cpp alone.
#pragma once

#include "embree/lanes.hpp"
#include "embree/unit.hpp"

namespace raylane::bench::embree {
namespace {

template <class F>
struct Triple {
  F x, y, z;
  /// x − 0 is x even for −0, so the compiler reduces it to a broadcast.
  static Triple of(const float (&v)[3]) { return {v[0] - F{}, v[1] - F{}, v[2] - F{}}; }
  Triple operator-(const Triple& b) const { return {x - b.x, y - b.y, z - b.z}; }
  Triple operator*(F f) const { return {x * f, y * f, z * f}; }
  [[nodiscard]] F dot(const Triple& b) const { return x * b.x + y * b.y + z * b.z; }
  [[nodiscard]] Triple cross(const Triple& b) const {
    return {y * b.z - z * b.y, z * b.x - x * b.z, x * b.y - y * b.x};
  }
};

// Each `meet` narrows `live` to the rays whose line meets the shape, and gives the distance of the
// first meeting ahead. It returns false as soon as no ray is left.

/// The discriminant comes from the ray's distance to the centre, which stays accurate far away.
template <class F, class Mask>
[[gnu::always_inline]] inline bool meet(const Ball& ball, const Triple<F>& origin,
                                        const Triple<F>& way, Mask& live, F& t) {
  const auto to_centre = Triple<F>::of(ball.centre) - origin;
  const F middle = to_centre.dot(way);
  const auto aside = to_centre - way * middle;
  const F square = ball.radius * ball.radius - aside.dot(aside);
  live &= square >= 0;
  if (!any(live)) return false;
  const F half = root(square);
  t = middle > half ? middle - half : middle + half;
  return true;
}

/// The stretch of the ray inside the endless tube, cut to the stretch between the caps.
template <class F, class Mask>
[[gnu::always_inline]] inline bool meet(const Rod& rod, const Triple<F>& origin,
                                        const Triple<F>& way, Mask& live, F& t) {
  const auto axis = Triple<F>::of(rod.axis), to_centre = Triple<F>::of(rod.centre) - origin;
  const auto across = way.cross(axis);
  const F sine2 = across.dot(across), gap = to_centre.dot(across);
  const F square = rod.radius * rod.radius * sine2 - gap * gap;
  live &= square >= 0;
  if (!any(live)) return false;
  const F middle = to_centre.cross(axis).dot(across), half = root(square), stretch = 1 / sine2;
  const F tube_in = (middle - half) * stretch, tube_out = (middle + half) * stretch;
  const F climb = 1 / way.dot(axis), level = to_centre.dot(axis) * climb;
  const F span = rod.half_height * (climb < 0 ? -climb : climb);
  const F in = tube_in > level - span ? tube_in : level - span;
  const F out = tube_out < level + span ? tube_out : level + span;
  live &= in <= out;
  t = in > 0 ? in : out;
  return true;
}

/// Cramer's rule with a stored normal: quicker than a watertight test, and not watertight.
template <class F, class Mask>
[[gnu::always_inline]] inline bool meet(const Facet& facet, const Triple<F>& origin,
                                        const Triple<F>& way, Mask& live, F& t) {
  const auto normal = Triple<F>::of(facet.normal), to_corner = Triple<F>::of(facet.corner) - origin;
  const auto turn = way.cross(to_corner);
  const F scale = 1 / way.dot(normal);
  const F u = -turn.dot(Triple<F>::of(facet.second_edge)) * scale;
  const F v = turn.dot(Triple<F>::of(facet.first_edge)) * scale;
  live &= (u >= 0) & (v >= 0) & (u + v <= 1);
  if (!any(live)) return false;
  t = to_corner.dot(normal) * scale;
  return true;
}

/// Embree's rays and hits are rows of `N` values.
template <class Shape, int N, class Arguments>
[[gnu::noinline]] void test(const Arguments& args) {
  using F = typename Lanes<N>::Float;
  using I = typename Lanes<N>::Int;
  constexpr bool nearest = requires { args.rayhit; };
  constexpr unsigned origin = 0, way = 4, reach = 8, primitive = 17, geometry = 18;
  float* rays;
  if constexpr (nearest) {
    rays = reinterpret_cast<float*>(args.rayhit);
  } else {
    rays = reinterpret_cast<float*>(args.ray);
  }
  const auto row = [&](unsigned index) { return rays + index * N; };
  const auto triple = [&](unsigned index) {
    return Triple<F>{load<F>(row(index)), load<F>(row(index + 1)), load<F>(row(index + 2))};
  };

  const Shape& shape = static_cast<const Shape*>(args.geometryUserPtr)[args.primID];
  I live = load<I>(args.valid);
  F t;
  if (!meet(shape, triple(origin), triple(way), live, t)) return;
  live &= (t > 0) & (t < load<F>(row(reach)));
  if constexpr (nearest) {
    store_where(live, row(reach), t);
    store_where(live, row(primitive), I{} + static_cast<int>(args.primID));
    store_where(live, row(geometry), I{} + static_cast<int>(args.geomID));
  } else {
    store_where(live, row(reach), F{} - __builtin_inff());
  }
}

template <class Shape, class Arguments>
void callback(const Arguments* args) {
#ifdef __AVX512F__
  if (args->N == 16) return test<Shape, 16>(*args);
#endif
  args->N == 8 ? test<Shape, 8>(*args) : test<Shape, 1>(*args);
}

template <class Shape>
constexpr Callbacks callbacks{callback<Shape, RTCIntersectFunctionNArguments>,
                              callback<Shape, RTCOccludedFunctionNArguments>};

}  // namespace
}  // namespace raylane::bench::embree
