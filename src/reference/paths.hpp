/// A plain, recursive path tracer. It finds surfaces that give off light only by running into them,
/// and has no roulette and no weighing of strategies: nothing clever that could be wrong.
#pragma once

#include <random>

#include "reference/model.hpp"
#include "reference/tracer.hpp"

namespace raylane::reference {

class PathTracer {
 public:
  PathTracer(const Scene& scene, const Scales& scales, const RenderOptions& options,
             RayCounts& rays, std::uint64_t seed)
      : scene_(scene), scales_(scales), options_(options), rays_(rays), seed_(seed) {}

  /// `sees_lamps` holds after a mirror or glass. After other surfaces they have been sampled.
  Vec3 radiance(const Ray& ray, int bounces = 0, bool sees_lamps = false);

 private:
  struct Ball {
    Vec3 axis, radiance_by_solid_angle;
    double distance, sine, solid_angle;

    /// How far a direction within its cone goes.
    [[nodiscard]] double entry(const Vec3& direction) const;
  };

  double random();
  [[nodiscard]] Ball ball_from(const Vec3& point, std::size_t light) const;
  /// `density(direction)` is that of the surface's scattering.
  Vec3 from_lamps(const Vec3& point, const std::function<double(const Vec3&)>& density);

  const Scene& scene_;
  const Scales& scales_;
  const RenderOptions& options_;
  RayCounts& rays_;
  std::uint64_t seed_;
  std::optional<std::mt19937_64> engine_;
};

}  // namespace raylane::reference
