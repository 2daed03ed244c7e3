#include "reference/tracer.hpp"

#include <algorithm>
#include <cmath>

#include "core/sampling.hpp"
#include "reference/pattern.hpp"

namespace raylane::reference {
namespace {

Vec3 mirrored(const Vec3& direction, const Vec3& normal) {
  return direction - normal * (2 * dot(direction, normal));
}

}  // namespace

std::optional<Hit> nearest_hit(const Scene& scene, const Ray& ray) {
  std::optional<Hit> nearest;
  for (std::size_t object = 0; object < scene.objects.size(); ++object) {
    const std::optional<Crossing> crossing = first_crossing(scene.objects[object].shape, ray);
    if (!crossing) continue;
    const double clearly = crossing->distance + tolerance(ray.origin, crossing->distance);
    if (!nearest || clearly < nearest->crossing.distance) nearest = {object, *crossing};
  }
  return nearest;
}

Tracer::Tracer(const Scene& scene, const Scales& scales, const RenderOptions& options,
               RayCounts& rays)
    : scene_(scene),
      scales_(scales),
      options_(options),
      rays_(rays),
      camera_(options.camera.value_or(scene.camera)),
      lens_(camera_, options.size, options.mirror) {}

Pixel Tracer::pixel(int x, int y) {
  const auto clamp = [](double channel) { return channel > 0 ? std::min(channel, 1.0) : 0; };
  Vec3 sum{};
  for (int index = 0; index < options_.samples && !options_.stop.stop_requested(); ++index) {
    const Sample2 within = spread(index);
    const Ray ray{camera_.position, unit(lens_.direction(x + within.u, y + within.v))};
    ++rays_.primary;
    const Vec3 colour = colour_along(ray, {x, y, index}, 0);
    sum = sum + Vec3{clamp(colour.x), clamp(colour.y), clamp(colour.z)};
  }
  const auto byte = [&](double total) {
    return std::uint8_t(std::lround(total / options_.samples * 255));
  };
  return {byte(sum.x), byte(sum.y), byte(sum.z), 255};
}

Vec3 Tracer::colour_along(const Ray& ray, const Sample& sample, int bounces) {
  const std::optional<Hit> hit = nearest_hit(scene_, ray);
  if (!hit) return {};
  const Object& object = scene_.objects[hit->object];
  const double distance = hit->crossing.distance;
  const Vec3 outwards = hit->crossing.normal, point = ray.origin + ray.direction * distance;
  const Vec3 facing = dot(outwards, ray.direction) > 0 ? -outwards : outwards;
  const auto [albedo, normal] = appearance(object, hit->crossing, point, facing);

  if (options_.aov == Aov::depth) {
    return Vec3{1, 1, 1} * (scales_.half_depth / (scales_.half_depth + distance));
  }
  if (options_.aov == Aov::normal) return (normal + Vec3{1, 1, 1}) * 0.5;
  if (options_.aov == Aov::object) {
    const std::uint32_t bgr = object_colour(hit->object);
    return unit_colour({std::uint8_t(bgr), std::uint8_t(bgr >> 8), std::uint8_t(bgr >> 16)});
  }

  // Rays leave from just above the surface, clear of the hit's rounding error. Stopping short
  // also clears the other surface of a crease.
  const Vec3 start = point + (facing - ray.direction) * (4 * tolerance(point, distance));
  Vec3 light = unit_colour(scene_.ambient.colour) *
               (scene_.ambient.ratio * open_share(start, facing, sample));
  for (std::size_t i = 0; i < scene_.lights.size(); ++i) {
    const Vec3 power = unit_colour(scene_.lights[i].colour) * scene_.lights[i].brightness;
    const Vec3 path = light_position(i, sample) - start, to_light = unit(path);
    if (power == Vec3{} || !(dot(normal, to_light) > 0 && dot(facing, to_light) > 0)) continue;
    ++rays_.shadow;
    // Stopping just short leaves out a surface that the light lies on.
    if (is_blocked({start, to_light}, dot(path, to_light) * (1 - 0x1p-24))) continue;
    const double highlight = std::max(0.0, dot(mirrored(to_light, normal), ray.direction));
    light = light + power * (dot(normal, to_light) + 0.5 * std::pow(highlight, 32));
  }

  const double reflect = bounces < options_.mirror_depth ? object.material.reflect : 0;
  if (reflect == 0) return albedo * light;
  Vec3 onwards = mirrored(ray.direction, normal);
  if (dot(onwards, facing) <= 0) onwards = mirrored(ray.direction, facing);
  ++rays_.secondary;
  return albedo * light * (1 - reflect) +
         colour_along({start, unit(onwards)}, sample, bounces + 1) * reflect;
}

double Tracer::open_share(const Vec3& point, const Vec3& facing, const Sample& sample) {
  if (options_.ao_rays == 0) return 1;
  const Sample2 shift = pixel_shift(sample.x, sample.y);
  int open = 0;
  for (int i = 0; i < options_.ao_rays; ++i) {
    const Sample2 step = spread(std::int64_t{sample.index} * options_.ao_rays + i);
    const Vec3 direction =
        unit(facing * 1.001 + sphere_point({shift.u + step.u, shift.v + step.v}));
    ++rays_.secondary;
    if (!is_blocked({point, direction}, scales_.ao_reach)) ++open;
  }
  return double(open) / options_.ao_rays;
}

Vec3 Tracer::light_position(std::size_t light, const Sample& sample) const {
  const double radius =
      options_.samples == 1 ? 0 : options_.light_radius.value_or(scales_.light_radius[light]);
  return scene_.lights[light].position +
         light_point(sample.index, sample.x % 2 + 2 * (sample.y % 2)) * radius;
}

bool Tracer::is_blocked(const Ray& ray, double reach) const {
  return std::ranges::any_of(scene_.objects, [&](const Object& object) {
    const std::optional<Crossing> crossing = first_crossing(object.shape, ray);
    return crossing && crossing->distance < reach;
  });
}

}  // namespace raylane::reference
