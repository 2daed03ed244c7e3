/// Where a camera must stand for some points to be centred in its picture and to fill it.
#pragma once

#include <algorithm>

#include "core/box.hpp"
#include "core/camera.hpp"

namespace raylane {

/// Each side of the view is a plane of known slope, which is pushed out until it touches a point.
class Framing {
 public:
  /// The camera keeps its direction and its field of view, and has no roll. The points are to fill
  /// the share `filled` of the width or the height of a picture whose width is `aspect` times its
  /// height. They are measured from `origin`, which keeps their digits if it lies among them.
  Framing(const Camera& camera, double aspect, double filled, const Vec3& origin)
      : axes_(camera.direction),
        origin_(origin),
        across_(filled * std::tan(camera.fov * std::numbers::pi / 360)),
        upwards_(across_ / aspect) {}

  void add(const Vec3& point) {
    const Vec3 at = Vector3<Vec3>{axes_.right, axes_.up, axes_.forward} * (point - origin_);
    seen_.grow(at);
    left_ = std::max(left_, -at.x - across_ * at.z);
    right_ = std::max(right_, at.x - across_ * at.z);
    bottom_ = std::max(bottom_, -at.y - upwards_ * at.z);
    top_ = std::max(top_, at.y - upwards_ * at.z);
  }

  /// The diagonal of the points' box in the camera's axes, or 0 if there are none.
  [[nodiscard]] double diagonal() const { return seen_.empty() ? 0 : length(seen_.diagonal()); }

  /// Opposite planes meet in a line, and the camera stands on the farther line. But it stays at
  /// least `clearance` before the nearest point, which keeps it off a thin thing that points at it.
  [[nodiscard]] Vec3 position(double clearance) const {
    const double back = std::max({(left_ + right_) / (2 * across_),
                                  (bottom_ + top_) / (2 * upwards_), clearance - seen_.low.z});
    return origin_ + axes_.right * ((right_ - left_) / 2) + axes_.up * ((top_ - bottom_) / 2) -
           axes_.forward * back;
  }

 private:
  CameraAxes axes_;
  Vec3 origin_;
  double across_, upwards_;  ///< The slopes of the planes.
  Box seen_;
  double left_ = -Box::far, right_ = -Box::far, bottom_ = -Box::far, top_ = -Box::far;
};

}  // namespace raylane
