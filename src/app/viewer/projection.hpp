/// From the world to the window: the inverse of core/camera.hpp's Lens.
#pragma once

#include <array>
#include <optional>

#include "core/camera.hpp"
#include "raster/point.hpp"

namespace raylane::viewer {

class Projection {
 public:
  Projection(const Camera& camera, Size size, bool mirror)
      : eye_(camera.position), lens_(camera, size, mirror), size_(size) {}

  [[nodiscard]] const Vec3& eye() const { return eye_; }
  /// Through a pixel's centre, scaled to go one unit forward.
  [[nodiscard]] Vec3 direction(raster::Point pixel) const {
    return lens_.direction(pixel.x + 0.5, pixel.y + 0.5);
  }
  [[nodiscard]] double depth(const Vec3& point) const { return dot(point - eye_, lens_.forward); }
  /// How long a pixel is at the depth of `point`.
  [[nodiscard]] double pixel_at(const Vec3& point) const {
    return depth(point) * length(lens_.down);
  }

  /// Empty if it is out of view.
  [[nodiscard]] std::optional<raster::Point> point(const Vec3& point) const {
    const auto ends = segment(point, point);
    return ends ? std::optional(ends->front()) : std::nullopt;
  }

  /// The part of a segment that is in view. It is cut by the view's four sides before the division
  /// by depth. They meet at the eye, so nothing behind it is left and no near plane is needed.
  [[nodiscard]] std::optional<std::array<raster::Point, 2>> segment(const Vec3& from,
                                                                    const Vec3& to) const {
    Vec3 a = homogeneous(from), b = homogeneous(to);
    const double width = size_.width, height = size_.height;
    for (const Vec3& inwards : {Vec3{1, 0, 0}, {-1, 0, width}, {0, 1, 0}, {0, -1, height}}) {
      const double at_a = dot(a, inwards), at_b = dot(b, inwards);
      if (at_a < 0 && at_b < 0) return std::nullopt;
      if (at_a < 0) a = b + (a - b) * (at_b / (at_b - at_a));
      if (at_b < 0) b = a + (b - a) * (at_a / (at_a - at_b));
    }
    if (!(a.z > 0 && b.z > 0 && is_finite(a) && is_finite(b))) return std::nullopt;
    const auto pixel = [&](const Vec3& p) {
      return raster::Point{int(std::clamp(p.x / p.z, 0.0, width - 1)),
                           int(std::clamp(p.y / p.z, 0.0, height - 1))};
    };
    return std::array{pixel(a), pixel(b)};
  }

 private:
  /// The pixel's x and y, each times the depth, and the depth.
  [[nodiscard]] Vec3 homogeneous(const Vec3& point) const {
    const auto steps = [&](const Vec3& step) { return dot(point - eye_, step) / dot(step, step); };
    const double z = depth(point);
    return {steps(lens_.across) + lens_.middle_x * z, steps(lens_.down) + lens_.middle_y * z, z};
  }

  Vec3 eye_;
  Lens lens_;
  Size size_;
};

}  // namespace raylane::viewer
