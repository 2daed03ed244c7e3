/// Counting or timing a frame while the real kernels run.
#pragma once

#include <array>
#include <cstdint>
#include <ctime>
#include <vector>

#include "render/frame.hpp"

namespace raylane {

/// How many RayKind, Stage and Step have.
inline constexpr std::size_t ray_kinds = 3, stages = 5, steps = 7;

/// Primitive types are numbered as in geometry/primitives.hpp.
inline constexpr std::size_t primitive_types = std::variant_size_v<Shape>;

/// `total` counts the back end's whole vector for each step, even if the step uses only half of it.
struct LaneCount {
  std::uint64_t calls = 0, active = 0, total = 0;

  LaneCount& operator+=(const LaneCount& other) {
    calls += other.calls;
    active += other.active;
    total += other.total;
    return *this;
  }
};

/// The work on one kind of ray.
struct KindCounters {
  std::array<LaneCount, stages> by_stage{};
  std::array<LaneCount, primitive_types> by_type{};  ///< Stage::primitive, split up.
  /// Rays by the traversal that first took them, indexed by raylane::Traversal.
  std::array<std::uint64_t, 6> by_traversal{};
  std::uint64_t handed_over = 0;  ///< Those of the tiles' rays that later went on in a stream.
  std::uint64_t hits = 0;         ///< Rays that hit something.

  KindCounters& operator+=(const KindCounters& other) {
    for (std::size_t i = 0; i < by_stage.size(); ++i) by_stage[i] += other.by_stage[i];
    for (std::size_t i = 0; i < by_type.size(); ++i) by_type[i] += other.by_type[i];
    for (std::size_t i = 0; i < by_traversal.size(); ++i) by_traversal[i] += other.by_traversal[i];
    handed_over += other.handed_over;
    hits += other.hits;
    return *this;
  }
};

using Counters = std::array<KindCounters, ray_kinds>;

/// The work charged to one ray, or to all the rays of a pixel.
struct Cost {
  float nodes = 0;       ///< BVH nodes visited, alone or as part of a packet or tile.
  float primitives = 0;  ///< Primitives tested.
  float idle_lanes = 0;  ///< A test's idle lanes are shared among the rays that needed it.
  float boxes = 0;       ///< Boxes tested.
};

/// A ray as it was traced, in the geometry's coordinates.
struct KeptRay {
  RayKind kind;
  bool any_hit;  ///< Whether any hit would do. Then `distance` means nothing.
  Vector3<float> origin, direction;
  float near, reach, distance;
  std::int32_t primitive;
};

/// What one block took.
struct BlockWork {
  Counters counters{};                       ///< Mode::count.
  std::vector<KeptRay> rays{};               ///< Mode::count.
  std::array<double, steps> step_seconds{};  ///< Mode::time: by the wall clock, less waits.
  double seconds = 0;                        ///< Mode::time: by its thread's processor time.
};

/// The work at one depth of the path tracer's paths.
struct Bounce {
  std::uint64_t rays = 0, shadow_rays = 0;
  LaneCount shading;
  double trace_seconds = 0, shade_seconds = 0;  ///< Only when timed.
};
using Bounces = std::array<Bounce, limits::bounces + 1>;

/// What to measure of a frame, and the result. Counting is slow, so a frame is either counted or
/// timed. The reference back end records neither.
struct Measurement {
  enum class Mode { count, time };
  Mode mode = Mode::count;
  std::vector<int> only_blocks{};        ///< If any, the others are not painted.
  double kept_share = 0;                 ///< Each ray's chance of being kept, when counting.
  int greatest_depth = limits::bounces;  ///< The tracing of deeper rays of paths is not counted.

  Bounces bounces{};
  Counters counters{};                                ///< Mode::count: the sum of the blocks'.
  std::vector<std::array<Cost, ray_kinds>> pixels{};  ///< Mode::count: the image, row by row.
  std::vector<BlockWork> blocks{};                    ///< The image's, row by row.
};

/// As Renderer::render, and also fills `measurement`, if there is one, as its mode asks.
RenderResult render_frame(const World& world, const RenderOptions& options, std::span<Pixel> pixels,
                          std::size_t stride = 0, Measurement* measurement = nullptr);
RenderResult render_frame(const World& world, const RenderOptions& options,
                          std::span<LinearPixel> pixels, std::size_t stride = 0,
                          Measurement* measurement = nullptr);

/// Such as CLOCK_THREAD_CPUTIME_ID, for which <chrono> has no clock.
double seconds_on(clockid_t clock);

}  // namespace raylane
