#include "reference/pattern.hpp"

#include <cmath>
#include <numbers>

#include "core/picture.hpp"

namespace raylane::reference {
namespace {

using std::numbers::pi;

/// In checker cells, with the direction in which u grows.
struct Place {
  double u, v;
  Vec3 along_u;
};

Place place_on(const PatternFrame& frame, const Crossing& crossing, const Vec3& point) {
  const auto in_frame = [&](const Vec3& a) {
    return Vec3{dot(a, frame.x), dot(a, frame.y), dot(a, frame.z)};
  };
  const Vec3 p = in_frame(point - frame.origin), n = in_frame(crossing.normal);

  if (crossing.wrap == Wrap::flat) {
    const Vec3 q = p * (1 / checker_cell);
    const auto on_surface = [&](const Vec3& a) {
      return unit(a - crossing.normal * dot(a, crossing.normal));
    };
    const Vec3 size{std::abs(n.x), std::abs(n.y), std::abs(n.z)};
    if (size.y * axis_favour >= std::max(size.x, size.z)) {
      return {q.x, n.y > 0 ? q.z : -q.z, on_surface(frame.x)};
    }
    if (size.z * axis_favour >= size.x) return {q.x, n.z > 0 ? -q.y : q.y, on_surface(frame.x)};
    return {q.z, n.x > 0 ? q.y : -q.y, on_surface(frame.z)};
  }

  const double longitude = std::atan2(n.x, n.z), upright = std::hypot(n.x, n.z);
  const double cell = pi * frame.diameter / cells_around;
  const double v = crossing.wrap == Wrap::globe  ? std::atan2(upright, n.y) / pi * cells_around
                   : crossing.wrap == Wrap::tube ? -p.y / cell
                                                 : -p.y / std::max(upright, 1e-6) / (cell / 2);
  return {longitude / (2 * pi) * cells_around, v,
          frame.x * std::cos(longitude) - frame.z * std::sin(longitude)};
}

/// The luminance at a position in texels, filtered bilinearly. The map repeats.
double height_at(const HeightMap& map, double x, double y) {
  const auto texel = [&](double column, double row) {
    const auto wrap = [](double i, int count) {
      return std::size_t(std::fmod(std::fmod(i, count) + count, count));
    };
    return double(map.luminance[wrap(row, map.height) * map.width + wrap(column, map.width)]);
  };
  const double left = std::floor(x - 0.5), top = std::floor(y - 0.5), right_share = x - 0.5 - left;
  return std::lerp(std::lerp(texel(left, top), texel(left + 1, top), right_share),
                   std::lerp(texel(left, top + 1), texel(left + 1, top + 1), right_share),
                   y - 0.5 - top);
}

void apply_pattern(const Object& object, const Crossing& crossing, const Vec3& point, bool linear,
                   Look& result) {
  const Material& material = object.material;
  const Place place = place_on(PatternFrame(object.shape), crossing, point);
  const double cells = std::floor(place.u + checker_bias) + std::floor(place.v + checker_bias);
  if (material.checker && std::fmod(cells, 2) != 0)
    result.albedo = (linear ? linear_colour : unit_colour)(*material.checker);

  if (const HeightMap* map = material.bump.get()) {
    const double x = place.u / cells_around * map->width, y = place.v / cells_around * map->height;
    if (!std::isfinite(x + y)) return;
    const double across = height_at(*map, x + 1, y) - height_at(*map, x - 1, y);
    const double down = height_at(*map, x, y + 1) - height_at(*map, x, y - 1);
    const Vec3 uphill = place.along_u * across + cross(place.along_u, crossing.normal) * down;
    result.normal = unit(result.normal - uphill * bump_strength);
  }
}

}  // namespace

Look look_at(const Object& object, const Crossing& crossing, const Vec3& point, const Vec3& facing,
             bool linear) {
  const Material& material = object.material;
  const auto towards = [](const Vec3& side, const Vec3& a) { return dot(a, side) < 0 ? -a : a; };
  Look look{(linear ? linear_colour : unit_colour)(material.colour),
            towards(crossing.normal, crossing.smooth_normal.value_or(facing))};
  if (material.from_file) apply_model(crossing, linear, look);
  if (dot(facing, crossing.normal) < 0) look.normal = -look.normal;
  if (material.checker || material.bump) apply_pattern(object, crossing, point, linear, look);

  // The options of the line win over those of the file.
  if (material.reflect > 0) look.reflect = material.reflect, look.rough = 0;
  if (material.rough > 0) look.rough = material.rough;
  if (material.glass > 0) look.glass = 1, look.ior = material.glass, look.thin = false;
  look.emission = look.emission + look.albedo * material.emit;
  return look;
}

}  // namespace raylane::reference
