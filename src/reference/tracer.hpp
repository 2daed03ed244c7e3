/// The picture in float64: one ray at a time, against every object. It is slow, and is what the
/// kernels are proved against.
#pragma once

#include <optional>

#include "core/camera.hpp"
#include "core/picture.hpp"
#include "raylane/renderer.hpp"
#include "reference/shapes.hpp"

namespace raylane::reference {

struct Hit {
  std::size_t object;
  Crossing crossing;
};

/// Expects a scene that `repair` has passed.
std::optional<Hit> nearest_hit(const Scene& scene, const Ray& ray);

class Tracer {
 public:
  /// Adds the rays that it traces to `rays`.
  Tracer(const Scene& scene, const Scales& scales, const RenderOptions& options, RayCounts& rays);

  /// Gives up between samples if the options ask to stop.
  Pixel pixel(int x, int y);

 private:
  struct Sample {
    int x, y, index;
  };

  Vec3 colour_along(const Ray& ray, const Sample& sample, int bounces);
  double open_share(const Vec3& point, const Vec3& facing, const Sample& sample);
  Vec3 light_position(std::size_t light, const Sample& sample) const;
  [[nodiscard]] bool is_blocked(const Ray& ray, double reach) const;

  const Scene& scene_;
  const Scales& scales_;
  const RenderOptions& options_;
  RayCounts& rays_;
  Camera camera_;
  Lens lens_;
};

}  // namespace raylane::reference
