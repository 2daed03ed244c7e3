#include "core/sampling.hpp"

#include <cmath>
#include <numbers>
#include <random>

#include "core/limits.hpp"

namespace raylane {
namespace {

double fraction(double x) { return x - std::floor(x); }

/// The binary digits of `index`, mirrored about the point.
double radical_inverse(int index) {
  double result = 0;
  for (double digit = 0.5; index != 0; index /= 2, digit /= 2) result += digit * (index % 2);
  return result;
}

/// The points i·(a, b) fall into few lines if k·a + l·b is nearly whole for some small k and l. A
/// number that is used alone, as for choosing a light, needs the wider margin.
bool covers_evenly(double a, double b) {
  for (int k = 0; k <= 32; ++k) {
    for (int l = k == 0 ? 1 : -32 / k; l <= 32 / std::max(k, 1); ++l) {
      const double x = k * a + l * b, margin = k * l == 0 ? 0.2 : 0.03;
      if (std::abs(x - std::rint(x)) * std::max(k, 1) * std::max(std::abs(l), 1) < margin)
        return false;
    }
  }
  return true;
}

}  // namespace

const std::uint32_t* kronecker_steps() {
  static const auto steps = [] {
    std::vector<std::uint32_t> all;
    for (std::mt19937 engine(1); std::ssize(all) < draws_a_bounce * (limits::bounces + 1L);) {
      const std::uint32_t a = engine() | 1, b = engine() | 1;
      if (covers_evenly(a * 0x1p-32, b * 0x1p-32)) all.insert(all.end(), {a, b});
    }
    return all;
  }();
  return steps.data();
}

constinit const RayOrder dense_order(dense_pixel), interleaved_order(interleaved_pixel);

Sample2 even_point(std::int64_t index) {
  // Steps of 1/g and 1/g², where g³ = g + 1, do in the plane what the golden ratio does on a line.
  constexpr double g = 1.324717957244746;
  return {fraction(0.5 + double(index) / g), fraction(0.5 + double(index) / (g * g))};
}

Sample2 pixel_shift(int x, int y) {
  std::uint64_t bits = std::uint64_t(y) << 32 | std::uint32_t(x);
  for (int round = 0; round < 3; ++round) bits = (bits ^ bits >> 29) * 0x9e3779b97f4a7c15 + 1;
  return {double(bits >> 44) * 0x1p-20, double(bits >> 24 & 0xfffff) * 0x1p-20};
}

Vec3 sphere_point(Sample2 sample) {
  const double height = 1 - 2 * fraction(sample.u), ring = std::sqrt(1 - height * height);
  const double angle = 2 * std::numbers::pi * sample.v;
  return {ring * std::cos(angle), height, ring * std::sin(angle)};
}

Vec3 light_point(int sample, int quarter) {
  // At 16 samples a pixel has a point in each of 16 bands; its neighbours take the gaps.
  return sphere_point(
      {radical_inverse(sample) + (quarter + 0.5) / 64, sample * std::numbers::phi + quarter / 4.0});
}

}  // namespace raylane
