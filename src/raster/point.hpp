/// The integer plane that lines and polygons are given in.
#pragma once

#include <cstdint>

namespace raylane::raster {

/// No coordinate may be further from zero. Twice the product of two differences, the largest term
/// in either algorithm, is then 8·10¹⁸, which fits in 64 bits.
inline constexpr std::int64_t max_coordinate = 1'000'000'000;

struct Point {
  std::int64_t x = 0, y = 0;
};

/// The quotient rounded up, for a positive divisor.
constexpr std::int64_t divide_up(std::int64_t dividend, std::int64_t divisor) {
  return dividend / divisor + (dividend % divisor > 0 ? 1 : 0);
}

}  // namespace raylane::raster
