// Only +, −, ×, ÷ and square roots are used, which IEEE 754 fixes exactly, and none is fused.
#include "generate/generate.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <vector>

#include "core/vec.hpp"
#include "generate/random.hpp"

namespace raylane {
namespace {

/// To millionths, which keeps a written file short.
double rounded(double value) { return std::round(value * 1e6) / 1e6 + 0.0; }  // No −0.
Vec3 rounded(const Vec3& v) { return {rounded(v.x), rounded(v.y), rounded(v.z)}; }

/// A point on a wheel of colours that comes round once a unit.
Colour wheel(double turn) {
  constexpr std::array<Vec3, 6> stops{{{255, 196, 61},
                                       {250, 112, 70},
                                       {226, 70, 140},
                                       {132, 92, 235},
                                       {56, 150, 245},
                                       {52, 208, 170}}};
  const double place = (turn - std::floor(turn)) * stops.size(), share = place - std::floor(place);
  const auto stop = static_cast<std::size_t>(place);
  const Vec3 mix =
      stops[stop % stops.size()] * (1 - share) + stops[(stop + 1) % stops.size()] * share;
  const auto byte = [](double value) { return static_cast<std::uint8_t>(std::lround(value)); };
  return {byte(mix.x), byte(mix.y), byte(mix.z)};
}

Object ball(const Vec3& centre, double radius, Colour colour) {
  return {Sphere{rounded(centre), rounded(2 * radius)}, {colour}};
}

Scene stage(const Vec3& eye, const Vec3& direction, const Vec3& light, std::size_t count) {
  Scene scene{{0.3}, {eye, direction, 40}, {{light, 0.8}}};
  scene.objects.reserve(count);
  return scene;
}

/// The least n for which `holds(n)`, the size of a grid of side n, reaches `count`.
template <class Holds>
std::size_t side_for(std::size_t count, Holds holds) {
  std::size_t side = 1;
  while (holds(side) < count) ++side;
  return side;
}

Scene few(std::size_t count, std::uint64_t seed) {
  constexpr double ground = 50;
  Scene scene = stage({-4.2, 6.5, -5.6}, {0.48, -0.6, 0.64}, {8, 14, -6}, count);
  if (count == 0) return scene;
  const Vec3 core{0, -ground, 0};
  scene.objects.push_back(ball(core, ground, {205, 208, 216}));

  Random random(seed);
  const double hue = random.between(0, 1);
  const std::size_t side = side_for(count - 1, [](std::size_t n) { return n * n; });
  const double pitch = 5.4 / side, middle = (side - 1) / 2.0;
  for (std::size_t i = 0; i + 1 < count; ++i) {
    const std::size_t row = i / side, column = i % side;
    const double radius = pitch * random.between(0.25, 0.45);
    const Vec3 up = normalised(Vec3{(column - middle) * pitch, ground, (row - middle) * pitch});
    scene.objects.push_back(
        ball(core + up * (ground + radius), radius, wheel(hue + i / (count - 1.0))));
  }
  return scene;
}

/// Six children stand on a sphere's equator and three near the pole that faces away from its
/// parent. Spheres come level by level, so any count gives a whole flake with a partial last level.
Scene flake(std::size_t count, std::uint64_t seed) {
  Scene scene = stage({-2.7, 3.63, -3.56}, {0.48, -0.6, 0.64}, {3, 8, -6}, count);
  const double sine = std::sqrt(0.75), out = std::sqrt(1 / 3.0), up = std::sqrt(2 / 3.0);
  const std::array<Vec3, 9> children{{{1, 0, 0},
                                      {0.5, sine, 0},
                                      {-0.5, sine, 0},
                                      {-1, 0, 0},
                                      {-0.5, -sine, 0},
                                      {0.5, -sine, 0},
                                      {0, out, up},
                                      {-0.5, -out / 2, up},
                                      {0.5, -out / 2, up}}};
  struct Bud {
    Vec3 centre, pole;
    double radius, hue;
  };
  std::vector<Bud> buds{{{0, 0, 0}, {0, 1, 0}, 1, Random(seed).between(0.3, 1.3)}};
  for (std::size_t i = 0; i < count; ++i) {
    const auto [centre, pole, radius, hue] = buds[i];
    scene.objects.push_back(ball(centre, radius, wheel(hue)));
    const Vec3 u = normalised(cross(pole, std::abs(pole.x) < 0.6 ? Vec3{1, 0, 0} : Vec3{0, 1, 0}));
    const Vec3 v = cross(pole, u);
    for (const Vec3& child : children) {
      if (buds.size() >= count) break;
      const Vec3 way = u * child.x + v * child.y + pole * child.z;
      buds.push_back({centre + way * (radius * 4 / 3), way, radius / 3, hue + 0.13});
    }
  }
  return scene;
}

/// Radii are 0.001 to 0.003 for a million spheres, and fill the same volume at other counts.
Scene cloud(std::size_t count, std::uint64_t seed) {
  Scene scene = stage({-0.838, 0.61, -1.453}, {0.4608, -0.352, 0.8144}, {1.5, 3, -2.5}, count);
  const double pitch = 1.0 / side_for(count, [](std::size_t n) { return n * n * n; });
  Random random(seed);
  const double hue = random.between(0, 1);
  for (std::size_t i = 0; i < count; ++i) {
    const Vec3 centre{random.between(-0.5, 0.5), random.between(-0.5, 0.5),
                      random.between(-0.5, 0.5)};
    const double radius = pitch * random.between(0.1, 0.3);
    scene.objects.push_back(ball(centre, radius, wheel(hue + dot(centre, Vec3{0.3, 0.4, -0.2}))));
  }
  return scene;
}

/// The smallest cubic grid that has `count` spheres and rods. The spheres come first.
Scene lattice(std::size_t count, std::uint64_t seed) {
  Scene scene = stage({0, 0, -1.8}, {0, 0, 1}, {-2, 3, -3}, count);
  // A rotation whose entries are short decimals.
  constexpr std::array<Vec3, 3> axes{{{0.8, 0.168, 0.576}, {0, 0.96, -0.28}, {-0.6, 0.224, 0.768}}};
  const std::size_t side = side_for(count, [](std::size_t n) { return n * n * (4 * n - 3); });
  const std::size_t joints = side * side * side;
  const double pitch = 1.0 / side, middle = (side - 1) / 2.0, hue = Random(seed).between(0, 1);
  const auto cell = [&](std::size_t i) {
    return std::array{i % side, i / side % side, i / side / side};
  };
  const auto place = [&](std::size_t i) {
    const auto [x, y, z] = cell(i);
    return (axes[0] * (x - middle) + axes[1] * (y - middle) + axes[2] * (z - middle)) * pitch;
  };
  for (std::size_t i = 0; i < std::min(joints, count); ++i) {
    scene.objects.push_back(
        ball(place(i), 0.22 * pitch, wheel(hue + dot(place(i), Vec3{0.3, 0.4, 0.2}))));
  }
  for (std::size_t i = 0; scene.objects.size() < count; ++i) {
    const std::size_t joint = i / 3, axis = i % 3;
    if (cell(joint)[axis] + 1 == side) continue;
    const Vec3 centre = rounded(place(joint) + axes[axis] * (pitch / 2));
    scene.objects.push_back(
        {Cylinder{centre, axes[axis], rounded(0.16 * pitch), rounded(pitch)}, {{200, 204, 214}}});
  }
  return scene;
}

constexpr std::array<Generator, 4> kinds{{
    {"few", "spheres resting on a large one", 10, few},
    {"flake", "a sphereflake: each sphere bears nine of a third its radius", 7'381, flake},
    {"cloud", "small spheres scattered through a cube", 1'000'000, cloud},
    {"lattice", "a tilted grid of spheres joined by cylinders", 3'700, lattice},
}};

}  // namespace

double Random::between(double low, double high) {
  return low + (high - low) * (static_cast<double>(engine_() >> 11) * 0x1p-53);
}

std::span<const Generator> generators() { return kinds; }

const Generator* find_generator(std::string_view name) {
  const auto found = std::ranges::find(kinds, name, &Generator::name);
  return found == kinds.end() ? nullptr : &*found;
}

}  // namespace raylane
