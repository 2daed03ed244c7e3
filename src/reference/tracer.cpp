#include "reference/tracer.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "core/sampling.hpp"
#include "reference/coincident.hpp"
#include "reference/paths.hpp"
#include "reference/transmittance.hpp"

namespace raylane::reference {
namespace {

Vec3 mirrored(const Vec3& direction, const Vec3& normal) {
  return direction - normal * (2 * dot(direction, normal));
}

}  // namespace

std::vector<Hit> nearest_hits(const Scene& scene, const Ray& ray) {
  std::vector<Hit> nearest;
  for (std::size_t object = 0; object < scene.objects.size(); ++object) {
    const Material& material = scene.objects[object].material;
    Ray own = ray;
    own.culls = ray.culls && material.glass == 0;  // `glass:` makes a solid of any model.
    const std::vector<Crossing> crossings =
        first_crossings(scene.objects[object].shape, own, material.from_file);
    if (crossings.empty()) continue;
    const double distance = crossings.front().distance;
    const double lead = nearest.empty() ? Box::far : nearest.front().crossing.distance - distance;
    if (lead < -tolerance(ray.origin, distance)) continue;
    if (lead > tolerance(ray.origin, distance)) nearest.clear();
    for (const Crossing& crossing : crossings) nearest.push_back({object, crossing});
  }
  return nearest;
}

std::optional<Hit> nearest_hit(const Scene& scene, const Ray& ray) {
  const std::vector<Hit> hits = nearest_hits(scene, ray);
  return hits.empty() ? std::nullopt : std::optional(hits.front());
}

void answer(const Scene& scene, const Rays& rays, const Hits* hits, std::span<std::uint8_t> blocked,
            const std::function<std::int64_t(const Hit&)>& number_of) {
  const auto at = [](const auto& spans, std::size_t i) {
    return Vec3{spans[0][i], spans[1][i], spans[2][i]};
  };
  for (std::size_t i = 0; i < rays.direction[0].size(); ++i) {
    auto hit = nearest_hit(
        scene, {at(rays.origin, rays.origin[0].size() == 1 ? 0 : i), unit(at(rays.direction, i))});
    if (hit && !rays.reach.empty() && !(hit->crossing.distance < rays.reach[i])) hit.reset();
    if (hits) {
      hits->distance[i] = float(hit ? hit->crossing.distance : Box::far);
      hits->primitive[i] = hit ? std::int32_t(number_of(*hit)) : no_hit;
    } else {
      blocked[i] = hit ? 1 : 0;
    }
  }
}

Tracer::Tracer(const Scene& scene, const Scales& scales, const RenderOptions& options,
               RayCounts& rays)
    : scene_(scene),
      scales_(scales),
      options_(options),
      rays_(rays),
      camera_(options.camera.value_or(scene.camera)),
      lens_(camera_, options.size, options.mirror),
      camera_media_(options.shading == Shading::path ? Media::at(scene, camera_.position)
                                                     : Media{}) {}

Vec3 Tracer::mean(int x, int y, int samples, bool as_numbers) {
  const auto clamp = [](double channel) { return channel > 0 ? std::min(channel, 1.0) : 0; };
  PathTracer paths(scene_, scales_, options_, rays_,
                   (std::uint64_t(options_.first_sample) << 32) + y * 32'768ULL + x);
  Vec3 sum{};
  for (int done = 0; done < samples && !options_.stop.stop_requested(); ++done) {
    const int index = options_.first_sample + done;
    const Sample2 within = even_point(index);
    const Vec3 to_depth_one = lens_.direction(x + within.u, y + within.v);
    const Ray ray{.origin = camera_.position,
                  .direction = unit(to_depth_one),
                  .t_min = camera_.near_clip * length(to_depth_one),
                  .t_max = camera_.far_clip * length(to_depth_one),
                  .culls = true};
    ++rays_.primary;
    if (options_.aov != Aov::colour) {
      sum = sum + aov_along(ray, as_numbers);
    } else if (options_.shading == Shading::path) {
      sum = sum + paths.radiance(ray, camera_media_);
    } else {
      const Vec3 colour = colour_along(ray, {x, y, index}, 0, 0);
      sum = sum + Vec3{clamp(colour.x), clamp(colour.y), clamp(colour.z)};
    }
  }
  return sum * (1.0 / samples);
}

Vec3 Tracer::aov_along(const Ray& ray, bool as_numbers) const {
  const std::optional<SeenSurface> seen = seen_along(scene_, ray);
  const Hit* hit = seen ? &seen->hit : nullptr;
  const double distance = hit ? hit->crossing.distance : Box::far;
  if (options_.aov == Aov::depth) {
    return Vec3{1, 1, 1} *
           (as_numbers ? distance : scales_.half_depth / (scales_.half_depth + distance));
  }
  if (!hit) return {};
  if (options_.aov == Aov::object) {
    const std::uint32_t bgr = object_colour(hit->object);
    return unit_colour({std::uint8_t(bgr), std::uint8_t(bgr >> 8), std::uint8_t(bgr >> 16)});
  }
  const Vec3 normal = look_of(scene_, *hit, ray, false).normal;
  return as_numbers ? normal : (normal + Vec3{1, 1, 1}) * 0.5;
}

Vec3 Tracer::colour_along(const Ray& ray, const Sample& sample, int bounces, int passed) {
  const std::optional<SeenSurface> seen = seen_along(scene_, ray);
  const Hit* hit = seen ? &seen->hit : nullptr;
  const bool in_studio = scene_.ambient.sky == Sky::studio;
  if (!hit) {
    if (!in_studio) return {};
    const auto shown = [](double linear) { return srgb_of(std::min(linear, 1.0)); };
    const auto [red, green, blue] = sky_along(scene_.ambient, ray.direction);
    return {shown(red), shown(green), shown(blue)};
  }
  const double distance = hit->crossing.distance;
  const Vec3 outwards = hit->crossing.normal, point = ray.origin + ray.direction * distance;
  const Vec3 facing = dot(outwards, ray.direction) > 0 ? -outwards : outwards;
  const Look look = look_of(scene_, *seen, ray, false);
  const Vec3& normal = look.normal;

  const Vec3 start = just_before(ray, distance, facing);
  const double exposure = in_studio ? 1 + studio_ambient_slope * normal.y : 1;
  Vec3 light = unit_colour(scene_.ambient.colour) * open_share(start, facing, sample) *
               (scene_.ambient.ratio * exposure);
  for (std::size_t i = 0; i < scene_.lights.size(); ++i) {
    const Vec3 power = unit_colour(scene_.lights[i].colour) *
                       (scene_.lights[i].brightness * spot_share(scene_.lights[i], point));
    const Vec3 source = light_position(i, sample);
    // Where a smooth face has turned away, the curved surface may still be lit.
    const bool is_turned = !(dot(facing, source - start) > 0);
    if (is_turned && !(dot(facing, hit->crossing.bulge) > 0 && dot(normal, source - start) > 0))
      continue;
    const Vec3 from = is_turned ? start + hit->crossing.bulge : start,
               to_light = unit(source - from);
    if (power == Vec3{} || !(dot(normal, to_light) > 0)) continue;
    ++rays_.shadow;
    const Vec3 arriving = power * transmittance_to_light(scene_, {from, to_light},
                                                         length(source - from), Shading::phong);
    const double highlight = std::max(0.0, dot(mirrored(to_light, normal), ray.direction));
    light = light + arriving * (dot(normal, to_light) + 0.5 * std::pow(highlight, 32));
  }

  const bool may_bounce = bounces < options_.mirror_depth;
  const bool may_pass = passed < most_surfaces_passed;
  const bool is_blended = may_pass && look.coverage < opaque_coverage;
  const double covered = is_blended ? look.coverage : 1;
  const double mirrors = may_bounce && !is_blended ? look.reflect * (1 - look.rough) : 0;
  const double through_glass = may_pass ? look.glass * (1 - look.reflect) * glass_passes : 0;
  const double passes = std::lerp(1.0, through_glass, covered), share = std::max(mirrors, passes);
  const Vec3 own = look.emission * covered + look.albedo * light * (1 - share);
  if (share == 0) return own;
  ++rays_.secondary;
  if (passes > mirrors) {
    Ray onwards = is_blended || look.thin ? seen->onwards : Ray{point * 2 - start, ray.direction};
    onwards.t_max = Ray{}.t_max;  // The far clipping plane is only for the first hit.
    onwards.culls = ray.culls;
    return own + colour_along(onwards, sample, bounces, passed + 1) * share;
  }
  Vec3 reflected = mirrored(ray.direction, normal);
  if (dot(reflected, facing) <= 0) reflected = mirrored(ray.direction, facing);
  return own + colour_along({start, unit(reflected)}, sample, bounces + 1, passed) * share;
}

Vec3 Tracer::open_share(const Vec3& point, const Vec3& facing, const Sample& sample) {
  if (options_.ao_rays == 0) return {1, 1, 1};
  const Sample2 shift = pixel_shift(sample.x, sample.y);
  Vec3 open{};
  for (int i = 0; i < options_.ao_rays; ++i) {
    const Sample2 step = even_point(std::int64_t{sample.index} * options_.ao_rays + i);
    const Vec3 direction =
        unit(facing * 1.001 + sphere_point({shift.u + step.u, shift.v + step.v}));
    ++rays_.secondary;
    open = open + transmittance(scene_, {point, direction}, scales_.ao_reach, Shading::phong);
  }
  return open * (1.0 / options_.ao_rays);
}

Vec3 Tracer::light_position(std::size_t light, const Sample& sample) const {
  const double radius =
      options_.samples == 1 ? 0 : options_.light_radius.value_or(scales_.light_radius[light]);
  return scene_.lights[light].position +
         light_point(sample.index, sample.x % 2 + 2 * (sample.y % 2)) * radius;
}

Vec3 just_before(const Ray& ray, double distance, const Vec3& facing) {
  const Vec3 point = ray.origin + ray.direction * distance;
  const double clearance = 4 * tolerance(point, distance);
  // Going back along the ray keeps the point inside a sharp crease, which the normal would leave.
  return point + facing * clearance - ray.direction * std::min(32 * clearance, distance / 2);
}

double spot_share(const Light& light, const Vec3& point) {
  if (!light.spot) return 1;
  const double inner = std::cos(light.spot->inner_angle * std::numbers::pi / 180);
  const double outer = std::cos(light.spot->outer_angle * std::numbers::pi / 180);
  const double cosine = dot(unit(point - light.position), unit(light.spot->direction));
  if (!(cosine > outer)) return 0;
  return std::pow(std::min((cosine - outer) / std::max(inner - outer, least_spot_fade), 1.0), 2);
}

Vec3 sky_along(const Ambient& ambient, const Vec3& direction) {
  const Vec3 light = linear_colour(ambient.colour) * ambient.ratio;
  if (ambient.sky != Sky::studio) return light;
  const SkyStop* above = studio_sky + 1;
  while (above->height < direction.y && above + 1 < std::end(studio_sky)) ++above;
  const SkyStop* below = above - 1;
  const double share = (direction.y - below->height) / (above->height - below->height);
  return light * (vector_of<double>(below->radiance) * (1 - share) +
                  vector_of<double>(above->radiance) * share);
}

}  // namespace raylane::reference
