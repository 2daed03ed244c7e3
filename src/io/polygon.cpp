#include "io/polygon.hpp"

#include <algorithm>

#include "core/vec.hpp"

namespace raylane {

// Ear clipping: cut off a corner that turns the polygon's way and has no other corner within it.
void add_polygon(std::vector<std::uint32_t>& corners, MeshData& mesh) {
  const auto point = [&](std::size_t i) { return mesh.vertices[corners[i % corners.size()]]; };
  Vec3 normal{};
  for (std::size_t i = 2; i < corners.size(); ++i) {
    normal = normal + cross(point(i - 1) - point(0), point(i) - point(0));
  }
  const auto turn = [&](const Vec3& a, const Vec3& b, const Vec3& c) {
    return dot(cross(b - a, c - a), normal);
  };
  const auto is_ear = [&](const Vec3& a, const Vec3& b, const Vec3& c) {
    return turn(a, b, c) > 0 && std::ranges::none_of(corners, [&](std::uint32_t corner) {
             const Vec3& p = mesh.vertices[corner];
             return turn(c, a, p) >= 0 && turn(a, b, p) >= 0 && turn(b, c, p) >= 0 && p != a &&
                    p != b && p != c;
           });
  };

  // A polygon that crosses itself or has no area runs out of ears. The rest is then a fan.
  for (std::size_t i = 0, misses = 0; corners.size() > 3 && misses < corners.size();) {
    const std::size_t n = corners.size(), tip = (i + 1) % n;
    if (is_ear(point(i), point(tip), point(i + 2))) {
      mesh.faces.push_back({corners[i], corners[tip], corners[(i + 2) % n]});
      corners.erase(corners.begin() + std::ptrdiff_t(tip));
      i %= n - 1;
      misses = 0;
    } else {
      i = tip;
      ++misses;
    }
  }
  for (std::size_t i = 2; i < corners.size(); ++i) {
    mesh.faces.push_back({corners[0], corners[i - 1], corners[i]});
  }
}

}  // namespace raylane
