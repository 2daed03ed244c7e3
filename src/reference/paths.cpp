#include "reference/paths.hpp"

#include <numbers>

#include "reference/pattern.hpp"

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

/// Of the mirror images of `view` in the GGX microfacets that it sees.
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

/// Stretched, the facets are a hemisphere. Its outline is half a disc and half an ellipse.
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

/// By the angles of incidence and of refraction.
double reflectance(double in, double out) {
  return (std::pow(std::sin(in - out) / std::sin(in + out), 2) +
          std::pow(std::tan(in - out) / std::tan(in + out), 2)) /
         2;
}

}  // namespace

double PathTracer::random() {
  if (!engine_) engine_.emplace(seed_);
  return double((*engine_)() >> 11) * 0x1p-53;
}

double PathTracer::Ball::entry(const Vec3& direction) const {
  const double cosine = dot(direction, axis);
  return distance * (cosine - std::sqrt(std::max(0.0, sine * sine - 1 + cosine * cosine)));
}

PathTracer::Ball PathTracer::ball_from(const Vec3& point, std::size_t light) const {
  const Vec3 way = scene_.lights[light].position - point;
  const double away = length(way),
               radius = options_.light_radius.value_or(scales_.light_radius[light]);
  const double sine = std::clamp(radius / away, 1e-5, std::sqrt(0.98));
  const double solid_angle = full_turn * (1 - std::sqrt(1 - sine * sine));
  return {unit(way),
          scales_.intensity[light] * (solid_angle / (std::numbers::pi * std::pow(sine * away, 2))),
          away, sine, solid_angle};
}

Vec3 PathTracer::from_lamps(const Vec3& point, const std::function<double(const Vec3&)>& density) {
  Vec3 sum{};
  for (std::size_t light = 0; light < scene_.lights.size(); ++light) {
    const Ball ball = ball_from(point, light);
    const double cosine = 1 - random() * ball.solid_angle / full_turn;
    const Vec3 direction = at_angle(ball.axis, cosine, random());
    const double weight = density(direction);
    if (!(weight > 0) || scales_.intensity[light] == Vec3{}) continue;
    ++rays_.shadow;
    if (!is_blocked(scene_, {point, direction}, ball.entry(direction)))
      sum = sum + ball.radiance_by_solid_angle * weight;
  }
  return sum;
}

Vec3 PathTracer::radiance(const Ray& ray, int bounces, bool sees_lamps) {
  const std::optional<Hit> hit = nearest_hit(scene_, ray, true);
  const double distance = hit ? hit->crossing.distance : Box::far;
  Vec3 light{};
  for (std::size_t i = 0; sees_lamps && i < scene_.lights.size(); ++i) {
    const Ball ball = ball_from(ray.origin, i);
    if (1 - dot(ray.direction, ball.axis) < ball.solid_angle / full_turn &&
        ball.entry(ray.direction) < distance) {
      light = light + ball.radiance_by_solid_angle * (1 / ball.solid_angle);
    }
  }
  if (!hit) return light + linear_colour(scene_.ambient.colour) * scene_.ambient.ratio;

  const Vec3 view = -ray.direction, point = ray.origin + ray.direction * distance;
  const bool from_outside = dot(hit->crossing.normal, view) > 0;
  const Vec3 facing = from_outside ? hit->crossing.normal : -hit->crossing.normal;
  const Look look = look_at(scene_.objects[hit->object], hit->crossing, point, facing, true);
  light = light + look.emission;
  if (bounces == options_.bounces) return light;

  const Vec3 normal = dot(look.normal, view) > 0 ? look.normal : facing;
  const Vec3 clearance = (facing + view) * (4 * tolerance(point, distance));
  // What would go to the wrong side of the surface is folded back.
  const auto follow = [&](const Vec3& direction, double side, bool is_sharp) {
    ++rays_.secondary;
    const Vec3 folded = dot(direction, facing) * side < 0 ? bounced(direction, facing) : direction;
    return radiance({point + clearance * side, unit(folded)}, bounces + 1, is_sharp);
  };
  const auto scatter = [&](const Vec3& direction, const auto& density) {
    const auto folded = [&](const Vec3& way) {
      return dot(way, facing) > 0 ? density(way) + density(bounced(way, facing)) : 0;
    };
    const Vec3 direct = from_lamps(point + clearance, folded);
    return light + look.albedo * (direct + follow(direction, 1, false));
  };

  const double u = random(), v = random(), alpha = look.rough * look.rough;
  if (random() < look.reflect) {
    if (alpha <= 1e-3) return light + look.albedo * follow(bounced(ray.direction, normal), 1, true);
    return scatter(bounced(ray.direction, facet_seen(view, normal, alpha, u, v)),
                   [&](const Vec3& way) { return glossy_density(view, way, normal, alpha); });
  }
  if (random() < look.glass) {
    const double in = std::max(std::acos(std::min(dot(view, normal), 1.0)), 1e-9);
    const double out =
        std::asin(std::sin(in) * (from_outside || look.thin ? 1 / look.ior : look.ior));
    if (!(u >= reflectance(in, out)))
      return light + follow(bounced(ray.direction, normal), 1, true);
    const Vec3 along =
        (ray.direction + normal * dot(view, normal)) * (std::sin(out) / std::sin(in));
    return light + look.albedo *
                       follow(look.thin ? ray.direction : along - normal * std::cos(out), -1, true);
  }
  return scatter(at_angle(normal, std::sqrt(u), v), [&](const Vec3& way) {
    return std::max(0.0, dot(way, normal)) / std::numbers::pi;
  });
}

}  // namespace raylane::reference
