// After Woop, Benthin and Wald, "Watertight Ray/Triangle Intersection", JCGT 2(1), 2013, but in
// float64, and with no division in the edge tests. This file is compiled once, and the compiler may
// not fuse its multiplications and additions: that would round a shared corner or edge differently
// for the triangles that share it. The explicit calls of `std::fma` only recover rounding errors.
#include "trace/watertight.hpp"

#include <array>
#include <bit>
#include <cmath>

namespace raylane::kernel {
namespace {

/// A sum with no rounding, held as parts whose bits do not overlap, smallest first.
class ExactSum {
 public:
  /// A fused multiply-add recovers what the rounding of a product has lost. So a·b is exactly two
  /// numbers, and a·b·c four.
  void add_product(double a, double b, double c) {
    const double ab = a * b;
    for (const double part : {std::fma(a, b, -ab), ab}) {
      if (part == 0) continue;  // As the first always is for float32 numbers.
      const double rounded = part * c;
      add(std::fma(part, c, -rounded));
      add(rounded);
    }
  }

  [[nodiscard]] double value() const {
    double sum = 0;
    for (int i = 0; i < count_; ++i) sum += parts_[i];
    return sum;
  }

 private:
  void add(double carry) {
    int kept = 0;
    for (int i = 0; i < count_; ++i) {
      const double sum = carry + parts_[i], taken = sum - carry;
      const double lost = (carry - (sum - taken)) + (parts_[i] - taken);
      if (lost != 0) parts_[kept++] = lost;
      carry = sum;
    }
    if (carry != 0) parts_[kept++] = carry;
    count_ = kept;
  }

  /// `exact_volume` adds 24 products, and each of their 4 numbers makes at most one more part.
  std::array<double, 96> parts_{};
  int count_ = 0;
};

/// Most doubts are of a ray that leaves the triangle. Its origin's height and its climb then have
/// one sign, well beyond float64's rounding.
bool runs_away(const Triangle& triangle, const Vec3& origin, const Vec3& direction) {
  // The height's terms are at most |ab|·|ac|·|offset|, and the climb's |ab|·|ac|. Their product
  // must exceed 32 float64 roundings of that, which is 2⁻⁴⁸. Both sides are squared below.
  constexpr double squared_error = 0x1p-96;
  const Vec3 a = triangle.a, ab = triangle.b - a, ac = triangle.c - a;
  const Vec3 normal = cross(ab, ac), offset = origin - a;
  const double height = dot(normal, offset), climb = dot(normal, direction);
  const double product = height * climb, size = dot(ab, ab) * dot(ac, ac);
  return product > 0 && product * product > squared_error * size * size * dot(offset, offset);
}

/// (a − origin) · (b − origin) × (c − origin), which is 0 only if the origin lies in the plane.
[[gnu::cold]] double exact_volume(const Triangle& triangle, const Vec3& origin) {
  const Vec3 a = triangle.a, b = triangle.b, c = triangle.c;
  for (int axis = 0; axis < 3; ++axis) {
    const auto is_level = [&](const Vec3& p) {
      return component(p, axis) == component(origin, axis);
    };
    if (is_level(a) && is_level(b) && is_level(c)) return 0;  // Floors and walls, quickly.
  }
  ExactSum sum;
  for (const auto& [p, q, r] :
       {std::array{a, b, c}, {-origin, b, c}, {a, -origin, c}, {a, b, -origin}}) {
    for (int i = 0; i < 3; ++i) {
      const int j = (i + 1) % 3, k = (i + 2) % 3;
      sum.add_product(component(p, i), component(q, j), component(r, k));
      sum.add_product(-component(p, i), component(q, k), component(r, j));
    }
  }
  return sum.value();
}

/// Twice the area between the edge and the point (0, 0), with exactly the right sign: rounding
/// keeps two products in order, or makes them equal.
double edge_function(const Vec3& from, const Vec3& to) {
  const double left = from.x * to.y, right = from.y * to.x;
  if (left != right) [[likely]] {
    return left - right;
  }
  return std::fma(from.x, to.y, -left) - std::fma(from.y, to.x, -right);
}

}  // namespace

Verdict watertight_test(const Triangle& triangle, const Vec3& origin, const Vec3& direction) {
  if (runs_away(triangle, origin, direction)) return {};

  // z is the axis that the ray runs along most. It is as good as random, so no branch finds it.
  const auto d = std::bit_cast<std::array<double, 3>>(direction);
  const int longer = int(std::abs(d[1]) > std::abs(d[0]));
  const int z = longer + (2 - longer) * int(std::abs(d[2]) > std::abs(d[longer]));
  const int x = (1 << z) & 3, y = (1 << x) & 3;  // 0 → 1 → 2 → 0.

  // A shear makes the ray the z axis. A corner lands on the same point for each triangle that has
  // it, so the flattened mesh has no gaps, and (0, 0) lies in one of its triangles.
  const auto sheared = [&](const Vec3& corner) {
    const auto p = std::bit_cast<std::array<double, 3>>(corner - origin);
    return Vec3{p[x] * d[z] - p[z] * d[x], p[y] * d[z] - p[z] * d[y], p[z]};
  };
  const Vec3 a = sheared(triangle.a), b = sheared(triangle.b), c = sheared(triangle.c);
  const double u = edge_function(b, c), v = edge_function(c, a), w = edge_function(a, b);
  const double area = u + v + w;
  // The ray is outside if one edge function is negative and another is positive.
  const bool outside = std::min(-std::min({u, v, w}), std::max({u, v, w})) > 0;
  if (outside || area == 0) return {};
  // Nudging the ray to (ε, ε²) adds ε·(from.y − to.y) + ε²·(to.x − from.x) to an edge's function.
  const auto owns = [&](double function, const Vec3& from, const Vec3& to) {
    return function != 0 || (from.y != to.y ? from.y > to.y : to.x > from.x) == (area > 0);
  };
  Touch touch = Touch::interior;
  if (u == 0 || v == 0 || w == 0) {
    const bool owned = owns(u, b, c) && owns(v, c, a) && owns(w, a, b);
    touch = owned ? Touch::own_edge : Touch::neighbours_edge;
  }

  // The corners' depths, weighted. Whether that is ahead of the origin may be lost in rounding.
  // Its terms are at most width²·depth, and the shear's error adds width·depth². The bound allows
  // each 16 float64 roundings.
  constexpr double volume_error = 0x1p-49;
  double volume = u * a.z + v * b.z + w * c.z;
  const auto across = [](const Vec3& p) { return std::abs(p.x) + std::abs(p.y); };
  const double width = across(a) + across(b) + across(c);
  const double depth = std::abs(a.z) + std::abs(b.z) + std::abs(c.z);
  if (std::abs(volume) <= volume_error * width * depth * (width + depth)) [[unlikely]] {
    volume = exact_volume(triangle, origin) * d[z] * d[z];
  }
  return {volume / (area * d[z]), touch, area * d[z] > 0};
}

Verdict watertight_test(const Leaf<Triangle>& leaf, int place, const Vec3f& origin,
                        const Vec3f& direction) {
  const auto corner = [&](int field) {
    const auto& f = leaf.fields;
    return Vec3{f[field][place], f[field + 1][place], f[field + 2][place]};
  };
  return watertight_test({corner(0), corner(3), corner(6)}, vector_of<double>(origin),
                         vector_of<double>(direction));
}

}  // namespace raylane::kernel
