/// Where samples go. Each depends only on its pixel and its index, so the picture does not depend
/// on who renders which part of it.
#pragma once

#include <cstdint>

#include "raylane/scene.hpp"

namespace raylane {

/// A point of the unit square.
struct Sample2 {
  double u, v;
};

/// An evenly spread sequence whose first point is the centre.
Sample2 spread(std::int64_t index);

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
