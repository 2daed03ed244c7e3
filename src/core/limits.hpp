/// The limits that the manual states. Input past one is refused.
#pragma once

#include <cstdint>

namespace raylane::limits {

inline constexpr std::int64_t objects = 10'000'000;
inline constexpr std::int64_t parts = 10'000'000;  ///< Of models, counting each use.
/// Objects, counting each face of a mesh, but once only however often it is placed.
inline constexpr std::int64_t primitives = 32'000'000;
inline constexpr int image_side = 32'768;
inline constexpr std::int64_t image_pixels = std::int64_t{16'384} * 16'384;
inline constexpr int samples = 65'536;
inline constexpr int ao_rays = 4'096;
inline constexpr int mirror_depth = 64;
inline constexpr int bounces = 64;
inline constexpr int exposure = 64;  ///< In stops, either way.
inline constexpr int glass = 10, emit = 1'000'000;
inline constexpr int threads = 1'024;
inline constexpr std::int64_t texture_pixels = std::int64_t{16'384} * 8'192;

}  // namespace raylane::limits
