/// Every crossing of a ray with placed shapes, by trying them all in float64. It shares no code
/// and no method with the library.
#pragma once

#include <algorithm>
#include <cmath>

#include "raylane/query.hpp"

namespace brute {

struct V {
  double x, y, z;
};
inline V operator+(V a, V b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
inline V operator-(V a, V b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
inline V operator*(V a, double k) { return {a.x * k, a.y * k, a.z * k}; }
inline double dot(V a, V b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
inline V cross(V a, V b) {
  return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}
inline double length(V a) { return std::sqrt(dot(a, a)); }
inline V unit(V a) { return a * (1 / length(a)); }

/// A ray that passes this near an edge, or whose hits lie this close, may go either way in float32.
inline constexpr double doubt = 2e-4;

struct Solid {
  enum Kind { sphere, cylinder, cone } kind;
  V base, top;
  double radius;

  /// Negative inside, and convex.
  [[nodiscard]] double level(V p) const {
    if (kind == sphere) return length(p - base) - radius;
    const double height = length(top - base), up = dot(p - base, top - base) / height;
    const double out = length(cross(p - base, top - base)) / height;
    return std::max({out - radius * (kind == cone ? 1 - up / height : 1), -up, up - height});
  }
  [[nodiscard]] V normal(V p, double step) const {
    const auto slope = [&](V by) { return level(p + by) - level(p - by); };
    return unit({slope({step, 0, 0}), slope({0, step, 0}), slope({0, 0, step})});
  }
};

/// Triangles or solids, within 2 of the origin.
struct Shapes {
  std::vector<V> vertices{};
  std::vector<std::uint32_t> indices{};
  std::vector<Solid> solids{};
};

struct Placed {
  const Shapes* shapes;
  std::array<V, 3> columns;
  V shift;
};

struct Hit {
  double distance;
  int instance, face;
  V normal;
  double b = 0, c = 0;
};

struct Verdict {
  std::vector<Hit> hits;  ///< In order.
  bool starts_inside = false, doubtful = false;
};

inline void cross_triangles(const Shapes& shapes, V from, V way, Verdict& found) {
  int winding = 0;
  for (std::size_t i = 0; i < shapes.indices.size(); i += 3) {
    const V a = shapes.vertices[shapes.indices[i]];
    const V ab = shapes.vertices[shapes.indices[i + 1]] - a;
    const V ac = shapes.vertices[shapes.indices[i + 2]] - a;
    const V normal = cross(ab, ac);
    const double t = dot(a - from, normal) / dot(way, normal);
    const V at = from + way * t - a;
    const double b = dot(cross(at, ac), normal) / dot(normal, normal);
    const double c = dot(cross(ab, at), normal) / dot(normal, normal);
    const double inset = std::min({b, c, 1 - b - c});
    if (t < -doubt || inset < -doubt) continue;
    if (std::min(t, inset) < doubt || std::abs(dot(unit(way), unit(normal))) < 0.05)
      found.doubtful = true;
    found.hits.push_back({t, 0, int(i / 3), normal, b, c});
    winding += dot(way, normal) > 0 ? 1 : -1;
  }
  if (winding != 0) found.starts_inside = true;
}

/// Searches for the ray's deepest point, and from there each way for the surface.
inline void cross_solid(const Solid& solid, int face, V from, V way, Verdict& found) {
  const auto level = [&](double t) { return solid.level(from + way * t); };
  const double middle = -dot(from, way) / dot(way, way), half = 3 / length(way);
  double low = middle - half, high = middle + half;
  for (int round = 0; round < 24; ++round) {
    const double t = (low + high) / 2;
    (level(t + 1e-7 * half) < level(t) ? low : high) = t;
  }
  if (std::abs(level(low)) < 10 * doubt) found.doubtful = true;
  if (level(low) > 0) return;
  if (level(0) < 0) found.starts_inside = true;
  for (double outside : {middle - half, middle + half}) {
    double inside = low;
    for (int round = 0; round < 30; ++round) {
      const double t = (inside + outside) / 2;
      (level(t) < 0 ? inside : outside) = t;
    }
    const V at = from + way * inside, normal = solid.normal(at, 1e-6);
    const bool on_a_rim = length(normal - solid.normal(at, 10 * doubt)) > 1e-3;
    if (on_a_rim || std::abs(inside) < doubt) found.doubtful = true;
    if (inside > 0) found.hits.push_back({inside, 0, face, normal});
  }
}

inline Verdict cross_all(const std::vector<Placed>& world, V origin, V direction) {
  Verdict found;
  for (int instance = 0; instance < std::ssize(world); ++instance) {
    const auto& [x, y, z] = world[instance].columns;
    const double shrink = 1 / dot(x, cross(y, z));
    const V rows[]{cross(y, z) * shrink, cross(z, x) * shrink, cross(x, y) * shrink};
    const auto inwards = [&](V v) { return V{dot(rows[0], v), dot(rows[1], v), dot(rows[2], v)}; };
    const V from = inwards(origin - world[instance].shift), way = inwards(unit(direction));
    if (length(cross(from, unit(way))) > 2) continue;

    const Shapes& shapes = *world[instance].shapes;
    const std::size_t first = found.hits.size();
    cross_triangles(shapes, from, way, found);
    for (int face = 0; face < std::ssize(shapes.solids); ++face)
      cross_solid(shapes.solids[face], face, from, way, found);
    for (Hit& hit : std::span(found.hits).subspan(first)) {
      hit.instance = instance;
      hit.normal = unit(rows[0] * hit.normal.x + rows[1] * hit.normal.y + rows[2] * hit.normal.z);
    }
  }
  std::ranges::sort(found.hits, {}, &Hit::distance);
  for (std::size_t i = 1; i < found.hits.size(); ++i) {
    if (found.hits[i].distance - found.hits[i - 1].distance < doubt) found.doubtful = true;
  }
  return found;
}

}  // namespace brute
