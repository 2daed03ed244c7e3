/// The limits that the manual states. Input past one is refused.
#pragma once

#include <cstdint>

namespace raylane::limits {

inline constexpr std::int64_t objects = 10'000'000;
inline constexpr std::int64_t primitives = 50'000'000;  ///< Objects, counting each face of a mesh.
inline constexpr int image_side = 32'768;
inline constexpr std::int64_t image_pixels = std::int64_t{16'384} * 16'384;
inline constexpr int samples = 65'536;
inline constexpr int ao_rays = 4'096;
inline constexpr int mirror_depth = 64;
inline constexpr int threads = 1'024;

}  // namespace raylane::limits
