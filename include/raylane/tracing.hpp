/// Rays, their hits, and the ways of tracing them. renderer.hpp includes this.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace raylane {

struct Backend {
  std::string_view name;  ///< reference, scalar, sse4.2, avx2, avx512 or neon.
  int lanes = 1;
  bool available = false;  ///< Whether this build has it and this processor runs it.
};

/// Every back end, slowest first. "auto" stands for the last one that is available.
std::vector<Backend> backends();

/// How rays find their primitives. All give the same picture, to within rounding.
enum class Traversal {
  automatic,
  tiles,  ///< For rays from one point, to one point or in one direction; others go as packets.
  packets,
  streams,
  single,
  brute,  ///< Every ray against every primitive.
};

/// What a pixel shows.
enum class Aov { colour, depth, normal, object };

/// Rays really traced: idle lanes do not count.
struct RayCounts {
  std::uint64_t primary = 0, shadow = 0, secondary = 0;
  [[nodiscard]] std::uint64_t total() const { return primary + shadow + secondary; }
};

/// Rays as a structure of arrays: x, y and z each have a span. Rays are fastest when neighbours
/// in the spans are neighbours in space.
struct Rays {
  /// A value for each ray, or a single one that all share.
  std::array<std::span<const float>, 3> origin{};
  /// Of any length. A ray whose direction is zero or not finite hits nothing.
  std::array<std::span<const float>, 3> direction{};
  /// How far each ray goes, in the scene's units. Empty: for ever.
  std::span<const float> reach{};
};

inline constexpr std::int32_t no_hit = -1;

struct Hits {
  std::span<float> distance{};  ///< In the scene's units; infinity for a miss.
  /// `no_hit`, or a number that counts the objects in order, with one for each face of a mesh.
  std::span<std::int32_t> primitive{};
};

struct TraceOptions {
  std::string backend = "auto";
  Traversal traversal = Traversal::automatic;
};

}  // namespace raylane
