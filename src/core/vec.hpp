/// Arithmetic on Vector3<T>, where T is a number or a SIMD batch of numbers.
#pragma once

#include <algorithm>
#include <cmath>
#include <type_traits>

#include "raylane/scene.hpp"

namespace raylane {

using Vec3f = Vector3<float>;

template <class T>
inline Vector3<T> operator+(const Vector3<T>& a, const Vector3<T>& b) {
  return {a.x + b.x, a.y + b.y, a.z + b.z};
}

template <class T>
inline Vector3<T> operator-(const Vector3<T>& a, const Vector3<T>& b) {
  return {a.x - b.x, a.y - b.y, a.z - b.z};
}

template <class T>
inline Vector3<T> operator-(const Vector3<T>& a) {
  return {-a.x, -a.y, -a.z};
}

/// Component by component.
template <class T>
inline Vector3<T> operator*(const Vector3<T>& a, const Vector3<T>& b) {
  return {a.x * b.x, a.y * b.y, a.z * b.z};
}

template <class T>
  requires(!requires(T row) { row.x; })
inline Vector3<T> operator*(const Vector3<T>& a, const std::type_identity_t<T>& factor) {
  return {a.x * factor, a.y * factor, a.z * factor};
}

template <class T>
inline T dot(const Vector3<T>& a, const Vector3<T>& b) {
  return a.x * b.x + a.y * b.y + a.z * b.z;
}

template <class T>
inline Vector3<T> cross(const Vector3<T>& a, const Vector3<T>& b) {
  return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

/// A matrix, as its rows, times a column.
template <class T>
inline Vector3<T> operator*(const Vector3<Vector3<T>>& rows, const Vector3<T>& a) {
  return {dot(rows.x, a), dot(rows.y, a), dot(rows.z, a)};
}

template <class T>
inline Vector3<Vector3<T>> transposed(const Vector3<Vector3<T>>& m) {
  return {{m.x.x, m.y.x, m.z.x}, {m.x.y, m.y.y, m.z.y}, {m.x.z, m.y.z, m.z.z}};
}

template <class T>
inline T length(const Vector3<T>& a) {
  using std::sqrt;
  return sqrt(dot(a, a));
}

template <class T>
inline Vector3<T> normalised(const Vector3<T>& a) {
  return a * (T(1) / length(a));
}

/// x, y and z are axes 0, 1 and 2.
template <class T>
inline const T& component(const Vector3<T>& a, int axis) {
  return axis == 0 ? a.x : axis == 1 ? a.y : a.z;
}

/// Converts each component, or broadcasts it to a batch.
template <class To, class From>
inline Vector3<To> vector_of(const Vector3<From>& a) {
  return {To(a.x), To(a.y), To(a.z)};
}

template <class To, class From>
inline Vector3<Vector3<To>> rows_of(const Vector3<Vector3<From>>& m) {
  return {vector_of<To>(m.x), vector_of<To>(m.y), vector_of<To>(m.z)};
}

inline double largest_component(const Vec3& a) {
  return std::max({std::abs(a.x), std::abs(a.y), std::abs(a.z)});
}

inline bool is_finite(const Vec3& a) {
  return std::isfinite(a.x) && std::isfinite(a.y) && std::isfinite(a.z);
}

/// Like `normalised`, but also for vectors whose square overflows or underflows. Zero gives NaN.
inline Vec3 unit(const Vec3& a) {
  const double largest = largest_component(a);
  return normalised(Vec3{a.x / largest, a.y / largest, a.z / largest});
}

}  // namespace raylane
