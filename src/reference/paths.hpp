/// A plain, recursive path tracer. It has no roulette and no multiple importance sampling: nothing
/// clever that could be wrong. It finds a glowing object by running into it, unless that looks too
/// small ever to be hit.
#pragma once

#include <random>

#include "reference/media.hpp"
#include "reference/model.hpp"
#include "reference/tracer.hpp"

namespace raylane::reference {

class PathTracer {
 public:
  PathTracer(const Scene& scene, const Scales& scales, const RenderOptions& options,
             RayCounts& rays, std::uint64_t seed);

  /// For a ray that runs in `media`.
  Vec3 radiance(const Ray& ray, const Media& media) { return radiance(ray, media, {}, false); }

 private:
  /// The directions in which a point sees a sphere.
  struct ViewCone {
    ViewCone(const Vec3& to_centre, double radius);

    [[nodiscard]] bool holds(const Vec3& direction) const;
    /// How far a direction within the cone goes before it meets the sphere.
    [[nodiscard]] double entry(const Vec3& direction) const;
    /// Uniform over the cone, for `u` and `v` from 0 to 1.
    [[nodiscard]] Vec3 direction(double u, double v) const;

    Vec3 axis;
    double distance, sine, cosine, solid_angle;
  };

  /// The bounding sphere of an object that glows.
  struct Emitter {
    std::size_t object;
    Vec3 centre;
    double radius;

    [[nodiscard]] bool looks_small_from(const Vec3& point) const;
  };

  /// How many surfaces have sent a path on, and how many of those times were bounces. What glass
  /// does is no bounce.
  struct Length {
    int depth = 0, bounces = 0;
  };

  /// That of a surface's scattering, for a direction.
  using Density = std::function<double(const Vec3&)>;

  /// `lights_sampled` holds if the ray comes from a surface that has sampled the lights itself.
  Vec3 radiance(const Ray& ray, const Media& media, Length so_far, bool lights_sampled);
  double random();
  [[nodiscard]] ViewCone cone_of_light(const Vec3& point, std::size_t light) const;
  /// The light's radiance times the solid angle of its cone, as `point` sees it.
  [[nodiscard]] Vec3 light_within(const Vec3& point, const ViewCone& cone, std::size_t light) const;
  Vec3 from_lights(const Vec3& point, const Density& density);
  Vec3 from_small_emitters(const Vec3& point, const Density& density);

  const Scene& scene_;
  const Scales& scales_;
  const RenderOptions& options_;
  RayCounts& rays_;
  std::uint64_t seed_;
  std::optional<std::mt19937_64> engine_;
  std::vector<Emitter> emitters_;
};

}  // namespace raylane::reference
