/// What the counting probe records while the real kernels run.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <variant>
#include <vector>

#include "raylane/scene.hpp"

namespace raylane {

enum class RayKind { primary, shadow, secondary };
inline constexpr std::size_t ray_kinds = 3;

/// What a vector instruction's lanes are spent on.
enum class Stage {
  generate,   ///< A lane makes a ray.
  cull,       ///< A lane compares one box or primitive with a tile, or one packet with it.
  box,        ///< A lane tests a ray against a box.
  primitive,  ///< A lane tests a ray against a primitive.
  shade,      ///< A lane finds a hit's normal and colour.
};
inline constexpr std::size_t stages = 5;

/// Primitive types are numbered as in geometry/primitives.hpp.
inline constexpr std::size_t primitive_types = std::variant_size_v<Shape>;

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
  /// Rays by the traversal that took them, indexed by raylane::Traversal.
  std::array<std::uint64_t, 6> by_traversal{};
};

using Counters = std::array<KindCounters, ray_kinds>;

/// The work charged to one ray, or to all the rays of a pixel.
struct Cost {
  float nodes = 0;       ///< BVH nodes visited, alone or as part of a packet or tile.
  float primitives = 0;  ///< Primitives tested.
  float idle_lanes = 0;  ///< A test's idle lanes are shared among the rays that needed it.
};

/// The steps of a frame, for timing.
enum class Step { generate, primary, surface, shadow, light, secondary, store };
inline constexpr std::size_t steps = 7;

/// What to measure of a frame, and the result. Counting is slow, so a frame is either counted or
/// timed. The reference back end records neither.
struct Measurement {
  enum class Mode { count, time };
  Mode mode = Mode::count;

  Counters counters{};         ///< Mode::count.
  std::vector<Cost> pixels{};  ///< Mode::count: the whole image, row by row.

  std::array<double, steps> step_seconds{};  ///< Mode::time: summed over the threads.
  std::vector<double> block_seconds{};       ///< Mode::time: the image's blocks, row by row.
};

}  // namespace raylane
