/// Where samples go: which pixel of a block each ray belongs to, and which point of it. A sample
/// depends only on its pixel and its index, and so not on who renders which part of the picture.
#pragma once

#include <cstdint>

#include "raylane/scene.hpp"

namespace raylane {

/// Threads take the image in square blocks of this many pixels a side, counted from its top left.
inline constexpr int block_side = 64;
inline constexpr int block_rays = block_side * block_side;

struct PixelOffset {
  int x, y;
};

/// Cells of 4 × 4 pixels in Morton order, each row by row. So every aligned run of rays is
/// compact: 8 rays are 4 × 2 pixels, 16 are 4 × 4, 256 are 16 × 16, and so on.
constexpr PixelOffset dense_pixel(int ray) {
  PixelOffset pixel{ray & 3, ray >> 2 & 3};
  for (int level = 2; 1 << level < block_side; ++level) {
    pixel.x |= (ray >> 2 * level & 1) << level;
    pixel.y |= (ray >> (2 * level + 1) & 1) << level;
  }
  return pixel;
}

/// For soft shadows. Each quarter of the rays takes one pixel of every 2 × 2, so that rays which
/// share their point on the light lie together, while neighbouring pixels use different points.
constexpr PixelOffset interleaved_pixel(int ray) {
  const int quarter = ray / (block_rays / 4);
  const PixelOffset coarse = dense_pixel(ray % (block_rays / 4));
  return {2 * coarse.x + (quarter & 1), 2 * coarse.y + (quarter >> 1)};
}

/// One of the two orders as a table that packets can load.
struct RayOrder {
  alignas(64) float x[block_rays]{}, y[block_rays]{};

  constexpr explicit RayOrder(PixelOffset (*pixel_of)(int)) {
    for (int ray = 0; ray < block_rays; ++ray) {
      const PixelOffset pixel = pixel_of(ray);
      x[ray] = float(pixel.x);
      y[ray] = float(pixel.y);
    }
  }
};

extern const RayOrder dense_order, interleaved_order;

/// A point of the unit square.
struct Sample2 {
  double u, v;
};

/// An evenly spread sequence whose first point is the centre.
Sample2 even_point(std::int64_t index);

/// A pixel's own shift of the sequence, which turns banding into fine noise.
Sample2 pixel_shift(int x, int y);

/// Maps the square evenly onto the unit sphere.
Vec3 sphere_point(Sample2 sample);

/// The point on a light of radius 1 that a sample uses. `quarter` is x mod 2 + 2 (y mod 2).
Vec3 light_point(int sample, int quarter);

/// The numbers that a path draws at one bounce.
inline constexpr int draws_a_bounce = 8;

/// For each number that a path draws, a step of 2³² × α, far from any simple fraction. Sample i
/// draws i·α, plus a shift of its pixel's own, modulo 1: a Kronecker sequence, which is even in all
/// dimensions at once.
const std::uint32_t* kronecker_steps();

}  // namespace raylane
