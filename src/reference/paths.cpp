#include "reference/paths.hpp"

#include <algorithm>
#include <numbers>

#include "core/limits.hpp"
#include "reference/coincident.hpp"
#include "reference/transmittance.hpp"

namespace raylane::reference {
namespace {

constexpr double full_turn = 2 * std::numbers::pi;

Vec3 bounced(const Vec3& direction, const Vec3& normal) {
  return direction - normal * (2 * dot(direction, normal));
}

/// Axes with z along a unit vector.
Vector3<Vec3> axes_about(const Vec3& z) {
  const Vec3 x = unit(cross(z, std::abs(z.x) < 0.6 ? Vec3{1, 0, 0} : Vec3{0, 1, 0}));
  return {x, cross(z, x), z};
}

Vec3 at_angle(const Vec3& axis, double cosine, double turns) {
  const double sine = std::sqrt(std::max(0.0, 1 - cosine * cosine));
  return transposed(axes_about(axis)) *
         Vec3{sine * std::cos(full_turn * turns), sine * std::sin(full_turn * turns), cosine};
}

/// The probability density of the mirror images of `view` in the GGX microfacets that it sees.
double glossy_density(const Vec3& view, const Vec3& direction, const Vec3& normal, double alpha) {
  const double cosine = dot(unit(view + direction), normal), to_view = dot(view, normal);
  if (!(cosine > 0)) return 0;
  const auto tangent2 = [](double c) { return 1 / (c * c) - 1; };
  const double facets =
      1 / (std::numbers::pi *
           std::pow(alpha * cosine * cosine * (1 + tangent2(cosine) / (alpha * alpha)), 2));
  const double unmasked = 2 / (1 + std::sqrt(1 + alpha * alpha * tangent2(to_view)));
  return facets * unmasked / (4 * to_view);
}

/// Draws a visible microfacet. Stretched by 1 / alpha, the microfacets form a hemisphere, whose
/// outline is half a disc and half an ellipse.
Vec3 facet_seen(const Vec3& view, const Vec3& normal, double alpha, double u, double v) {
  const Vector3<Vec3> axes = axes_about(normal);
  const Vec3 stretch{alpha, alpha, 1}, eye = unit(axes * view * stretch);
  const Vec3 side = eye.z < 1 - 1e-12 ? unit(Vec3{-eye.y, eye.x, 0}) : Vec3{1, 0, 0};
  const double x = std::sqrt(u) * std::cos(full_turn * v);
  const double y =
      std::lerp(std::sqrt(1 - x * x), std::sqrt(u) * std::sin(full_turn * v), (1 + eye.z) / 2);
  const Vec3 facet =
      side * x + cross(eye, side) * y + eye * std::sqrt(std::max(0.0, 1 - x * x - y * y));
  return transposed(axes) * unit(facet * stretch);
}

struct GlassCrossing {
  double index;
  bool enters;
};

/// Takes a ray across surfaces of glass that lie in one place. Returns the media beyond them, and
/// the index before over that beyond. It enters bodies before it leaves any, and the densest last.
std::pair<Media, double> cross_glass(Media media, std::vector<GlassCrossing> crossings) {
  std::ranges::sort(crossings, {}, [](const auto& c) { return std::pair(!c.enters, c.index); });
  double relative_index = 1;
  for (const auto& [index, enters] : crossings) {
    // A ray can leave glass that it never entered, as through the back of an open mesh. Air is all
    // around, so a ray is always in that.
    const double before = enters || index == 1 || media.includes(index) ? media.index() : index;
    media = enters ? media.entering(index) : media.leaving(index);
    relative_index *= before / media.index();
  }
  return {media, relative_index};
}

}  // namespace

double PathTracer::random() {
  if (!engine_) engine_.emplace(seed_);
  return double((*engine_)() >> 11) * 0x1p-53;
}

PathTracer::PathTracer(const Scene& scene, const Scales& scales, const RenderOptions& options,
                       RayCounts& rays, std::uint64_t seed)
    : scene_(scene), scales_(scales), options_(options), rays_(rays), seed_(seed) {
  for (std::size_t i = 0; i < scene.objects.size(); ++i) {
    if (scene.objects[i].material.emit == 0) continue;
    const Shape& shape = scene.objects[i].shape;
    const Box box = Ruler().bounds(shape);
    const Sphere* sphere = std::get_if<Sphere>(&shape);
    if (!box.empty())
      emitters_.push_back(
          {i, box.centre(), (sphere ? sphere->diameter : length(box.diagonal())) / 2});
  }
}

PathTracer::ViewCone::ViewCone(const Vec3& to_centre, double radius)
    : axis(unit(to_centre)),
      distance(length(to_centre)),
      sine(std::min(radius / distance, std::sqrt(0.98))),
      cosine(std::sqrt(1 - sine * sine)),
      solid_angle(full_turn * sine * sine / (1 + cosine)) {}

bool PathTracer::ViewCone::holds(const Vec3& direction) const {
  return dot(direction, axis) > 0 && length(cross(direction, axis)) < sine;
}

double PathTracer::ViewCone::entry(const Vec3& direction) const {
  const double aside = length(cross(direction, axis));
  return distance * (dot(direction, axis) - std::sqrt(std::max(0.0, sine * sine - aside * aside)));
}

Vec3 PathTracer::ViewCone::direction(double u, double v) const {
  const double drop = u * solid_angle / full_turn, ring = std::sqrt(drop * (2 - drop));
  return transposed(axes_about(axis)) *
         Vec3{ring * std::cos(full_turn * v), ring * std::sin(full_turn * v), 1 - drop};
}

bool PathTracer::Emitter::looks_small_from(const Vec3& point) const {
  // Fewer than one diffuse ray in 400 would find it.
  return radius < length(centre - point) / 20;
}

PathTracer::ViewCone PathTracer::cone_of_light(const Vec3& point, std::size_t light) const {
  return {scene_.lights[light].position - point,
          options_.light_radius.value_or(scales_.light_radius[light])};
}

Vec3 PathTracer::light_within(const Vec3& point, const ViewCone& cone, std::size_t light) const {
  // The radiance is I / πr². The radius cancels, so this also holds for a point.
  return scales_.intensity[light] * (2 * spot_share(scene_.lights[light], point) /
                                     ((1 + cone.cosine) * cone.distance * cone.distance));
}

Vec3 PathTracer::from_lights(const Vec3& point, const Density& density) {
  Vec3 sum{};
  for (std::size_t light = 0; light < scene_.lights.size(); ++light) {
    const ViewCone cone = cone_of_light(point, light);
    const double u = random(), v = random();
    const Vec3 direction = cone.direction(u, v);
    const double weight = density(direction);
    if (!(weight > 0) || scales_.intensity[light] == Vec3{}) continue;
    ++rays_.shadow;
    const Vec3 passing =
        transmittance_to_light(scene_, {point, direction}, cone.entry(direction), Shading::path);
    sum = sum + light_within(point, cone, light) * passing * weight;
  }
  return sum;
}

Vec3 PathTracer::from_small_emitters(const Vec3& point, const Density& density) {
  if (emitters_.empty()) return {};
  const auto count = double(emitters_.size());
  const Emitter& emitter = emitters_[std::size_t(random() * count)];
  if (!emitter.looks_small_from(point)) return {};
  const ViewCone cone(emitter.centre - point, emitter.radius);
  const double u = random(), v = random();
  const Vec3 direction = cone.direction(u, v);
  const double weight = density(direction);
  if (!(weight > 0)) return {};
  // The ray goes all the way, and gathers the emitter's light wherever it meets it.
  ++rays_.shadow;
  Vec3 emitted{};
  transmittance(scene_, {point, direction}, Box::far, Shading::path,
                [&](const Hit& hit, const Look& look, const Vec3& share) {
                  if (hit.object == emitter.object)
                    emitted = emitted + look.emission * share * look.coverage;
                });
  return emitted * (weight * cone.solid_angle * count);
}

Vec3 PathTracer::radiance(const Ray& ray, const Media& media, Length so_far, bool lights_sampled) {
  const std::optional<SeenSurface> seen = seen_along(scene_, ray);
  const Hit* hit = seen ? &seen->hit : nullptr;
  const double distance = hit ? hit->crossing.distance : Box::far;
  // A ray that is under a decal has already met the lights before it.
  const bool meets_lights = so_far.depth > 0 && !lights_sampled && ray.surfaces_passed == 0;
  Vec3 light{};
  for (std::size_t i = 0; meets_lights && i < scene_.lights.size(); ++i) {
    const ViewCone cone = cone_of_light(ray.origin, i);
    if (cone.holds(ray.direction) && cone.entry(ray.direction) >= ray.t_min &&
        cone.entry(ray.direction) < distance)
      light = light + light_within(ray.origin, cone, i) * (1 / cone.solid_angle);
  }
  // The sky is in air, also for a ray that escapes from within glass.
  if (!hit) return light + sky_along(scene_.ambient, ray.direction) * std::pow(media.index(), 2);

  const Vec3 view = -ray.direction, point = ray.origin + ray.direction * distance;
  const bool from_outside = dot(hit->crossing.normal, view) > 0;
  const Vec3 facing = from_outside ? hit->crossing.normal : -hit->crossing.normal;
  const Look look = look_of(scene_, *seen, ray, true);
  const auto go_straight_on = [&](Length length_then) {
    return radiance(seen->onwards, media, length_then, lights_sampled);
  };
  if (look.coverage < opaque_coverage && random() >= look.coverage)
    return light + go_straight_on(so_far);

  const auto was_sampled = [&](const Emitter& emitter) {
    return lights_sampled && emitter.object == hit->object && emitter.looks_small_from(ray.origin);
  };
  if (std::ranges::none_of(emitters_, was_sampled)) light = light + look.emission;
  const bool may_bounce = so_far.bounces < options_.bounces;
  if (so_far.depth == limits::bounces || (!may_bounce && look.glass == 0)) return light;

  const double u = random(), v = random(), alpha = look.rough * look.rough;
  const bool reflects = random() < look.reflect, is_glass = !reflects && random() < look.glass;
  if (!is_glass && !may_bounce) return light;
  const Length next{so_far.depth + 1, so_far.bounces + (is_glass ? 0 : 1)};

  const Vec3 normal = dot(look.normal, view) > 0 ? look.normal : facing;
  const Vec3 before = just_before(ray, distance, facing);
  const Vec3 beyond = point - (facing + view) * (4 * tolerance(point, distance));
  // What would go to the wrong side of the surface is folded back.
  const auto follow = [&](const Vec3& direction, double side, const Media& within, bool sampled) {
    ++rays_.secondary;
    const Vec3 folded = dot(direction, facing) * side < 0 ? bounced(direction, facing) : direction;
    const Ray onwards{.origin = side > 0 ? before : beyond,
                      .direction = unit(folded),
                      .culls = next.bounces == 0};
    return radiance(onwards, within, next, sampled);
  };
  const auto mirror_image = [&] { return follow(bounced(ray.direction, normal), 1, media, false); };
  const auto scatter = [&](const Vec3& direction, const auto& density) {
    const auto folded = [&](const Vec3& way) {
      return dot(way, facing) > 0 ? density(way) + density(bounced(way, facing)) : 0;
    };
    Vec3 direct = from_lights(before, folded);
    direct = direct + from_small_emitters(before, folded);
    return light + look.albedo * (direct + follow(direction, 1, media, true));
  };

  if (reflects) {
    if (alpha <= 1e-3) return light + look.albedo * mirror_image();
    return scatter(bounced(ray.direction, facet_seen(view, normal, alpha, u, v)),
                   [&](const Vec3& way) { return glossy_density(view, way, normal, alpha); });
  }
  if (is_glass) {
    const double in = std::max(std::acos(std::min(dot(view, normal), 1.0)), 1e-9);
    std::vector<GlassCrossing> crossings{{look.ior, from_outside || look.thin}};
    if (const std::optional<Hit>& second = seen->second_glass) {
      crossings.push_back(
          {look_of(scene_, *second, ray, true).ior, dot(second->crossing.normal, view) > 0});
    }
    const auto [other, relative_index] = cross_glass(media, crossings);
    const double out = std::asin(std::sin(in) * relative_index);
    if (!(u >= reflectance(in, out))) return light + mirror_image();
    if (look.thin) return light + look.albedo * go_straight_on(next);
    const Vec3 along =
        (ray.direction + normal * dot(view, normal)) * (std::sin(out) / std::sin(in));
    // Radiance over the squared index is the same on both sides.
    return light + look.albedo * follow(along - normal * std::cos(out), -1, other, false) *
                       std::pow(media.index() / other.index(), 2);
  }
  return scatter(at_angle(normal, std::sqrt(u), v), [&](const Vec3& way) {
    return std::max(0.0, dot(way, normal)) / std::numbers::pi;
  });
}

}  // namespace raylane::reference
