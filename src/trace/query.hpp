/// The caller's own rays, on their way to the kernels.
#pragma once

#include "geometry/top_level.hpp"
#include "trace/probe.hpp"

namespace raylane::kernel {

class CrossingList;
struct ClosestQuery;
struct WindingQuery;
struct WindingScratch;

/// The traversals know a ray by its index in a window. This probe also learns where in the caller's
/// arrays each window starts.
class RayProbe : public Probe {
 public:
  [[gnu::cold]] virtual void start_window(std::size_t first_ray) = 0;
};

/// What is asked about the rays from `begin` to `end`: one of `hits`, `blocked` and `crossings`.
struct RayQuery {
  const query::Rays& rays;
  std::size_t begin = 0, end = 0;
  Traversal traversal = Traversal::automatic;
  const query::Hits* hits = nullptr;
  std::uint8_t* blocked = nullptr;
  CrossingList* crossings = nullptr;
  HitFilter* filter = nullptr;  ///< A hit that it refuses is no hit, and no crossing.
  RayProbe* probe = nullptr;
};

/// One ray by itself, in the world's coordinates. Its direction may have any length.
struct LoneRay {
  Vec3 origin, direction;
  double t_min, t_max;
};

struct LoneHit {
  float distance;          ///< In the world's units, or infinity. It means nothing for Query::any.
  std::int32_t primitive;  ///< Of the world's one tree, or `no_hit`.
  /// The ray was not traced: its origin must first be moved up, which only `answer` does.
  bool starts_too_far = false;
};

/// In portable.cpp.
Vec3f unit_or_zero(const Vec3& direction);

struct QueryScratch {
  RayBuffer<window_rays> imported;
  Vector3<Column<float, window_rays>> origin_rest, direction_rest;
  Column<std::int32_t, window_rays> far_rays;  ///< Those that start far from everything.
  Column<double, window_rays> skipped;         ///< How far their origins were moved.
  Scratch traversal;
  /// The placements that a Renderer's rays have hit, until it has made primitives' numbers of them.
  Column<std::int32_t, window_rays> placements;
};

/// One source is compiled once for each instruction set, each time in a namespace of its own, and
/// each copy is reached only through its table. See entry_points.hpp.
struct Kernels {
  void (*trace)(const TopLevelBvh&, const RaySpan&, Query, Traversal, Scratch&, Probe*);
  void (*answer)(const TopLevelBvh&, const RayQuery&, QueryScratch&);
  LoneHit (*trace_lone_ray)(const TopLevelBvh&, const LoneRay&, Query, Scratch&, Probe*);
  std::int64_t (*find_closest)(const ClosestQuery&);
  std::int64_t (*add_winding_numbers)(const WindingQuery&, WindingScratch&);
};

[[gnu::always_inline]] inline double number_at(const query::Numbers& numbers, std::size_t index) {
  if (!numbers.data) return numbers.value;
  const char* at = static_cast<const char*>(numbers.data) +
                   (numbers.size == 1 ? 0 : std::ptrdiff_t(index) * numbers.stride);
  const auto read = [&](auto value) { return __builtin_memcpy(&value, at, sizeof value), value; };
  return numbers.doubles ? read(0.0) : read(0.0F);
}

[[gnu::always_inline]] inline Vec3 vector_at(const query::Vectors& vectors, std::size_t index) {
  return {number_at(vectors.x, index), number_at(vectors.y, index), number_at(vectors.z, index)};
}

}  // namespace raylane::kernel
