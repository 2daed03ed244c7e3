/// Rays as the traversals take them: a structure of arrays, in a geometry's local coordinates.
#pragma once

#include <cstdint>

#include "core/vec.hpp"

namespace raylane::kernel {

enum class Query {
  nearest,  ///< Finds the distance and primitive of each ray's first hit.
  any,      ///< Finds some primitive within each ray's reach; the distance means nothing.
};

/// The widest packet. Our own arrays of rays are aligned to it, and hold a multiple of it.
inline constexpr int widest = 16;

/// The reach of a place in the arrays that holds no ray. Any reach not above 0 will do.
inline constexpr float idle = -1;

/// As many rays as are looked at together, for what they have in common.
inline constexpr int window_rays = 16'384;

/// A point that many rays start from.
struct Source {
  Vec3f position{};
  /// Hits nearer than this do not count. It is 0 unless a surface passes through the point.
  float near = 0;
};

/// The arrays of the rays that come next. Memory would idle while a tile is traced, so they are
/// fetched meanwhile, a cache line at a time.
struct Lookahead {
  const char* arrays[9];
  int count = 0;
  int fetched = 0, due = 0, size = 0;  ///< In bytes of each array.
};

struct RaySpan {
  int count = 0;                      ///< Whole packets.
  Source source{};                    ///< The origin of all, if `origin` is null.
  Vector3<const float*> origin{};     ///< Finite.
  Vector3<const float*> direction{};  ///< Of unit length; finite even where idle.
  const float* reach = nullptr;       ///< May be infinite.
  float* distance = nullptr;          ///< Out. A ray that hits nothing keeps its reach.
  std::int32_t* primitive = nullptr;  ///< Out. May be `no_hit`.
  float reach_scale = 1;              ///< From the units of `reach` to local ones.
  /// Hits whose distances differ by less than this fraction tie, and the lowest primitive wins.
  float tie = 0x1p-22F;
  Lookahead* lookahead = nullptr;

  // A copy of these that was not inlined would be shared between instruction sets.

  [[nodiscard, gnu::always_inline]] bool shares_origin() const { return origin.x == nullptr; }

  [[nodiscard, gnu::always_inline]] RaySpan part(int first, int length) const {
    const auto from_first = [&](const Vector3<const float*>& v) -> Vector3<const float*> {
      return {v.x + first, v.y + first, v.z + first};
    };
    return {length,
            source,
            shares_origin() ? origin : from_first(origin),
            from_first(direction),
            reach + first,
            distance + first,
            primitive + first,
            reach_scale,
            tie,
            lookahead};
  }
};

/// An aligned array with a spare packet at its end. That also keeps arrays that lie side by side
/// from falling on the same cache sets.
template <class T, int Count>
struct alignas(64) Column {
  T values[Count + widest];

  operator T*() { return values; }
  operator const T*() const { return values; }
};

/// Storage behind a RaySpan.
template <int Count>
struct RayBuffer {
  Vector3<Column<float, Count>> origin, direction;
  Column<float, Count> reach, distance;
  Column<std::int32_t, Count> primitive;

  RaySpan from(const Source& source, int count) {
    return {count, source, {}, {direction.x, direction.y, direction.z}, reach, distance, primitive};
  }
  RaySpan scattered(int count) {
    RaySpan span = from({}, count);
    span.origin = {origin.x, origin.y, origin.z};
    return span;
  }
};

}  // namespace raylane::kernel
