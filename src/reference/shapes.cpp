#include "reference/shapes.hpp"

#include <cmath>
#include <variant>

#include "core/mesh_instances.hpp"
#include "reference/model.hpp"

namespace raylane::reference {
namespace {

/// Keeps the nearest of the crossings that it is offered, and all that tie with it.
class Nearest {
 public:
  Nearest(const Ray& ray, bool masks) : ray_(ray), masks_(masks) {}

  void offer(const Crossing& crossing) {
    const double t = crossing.distance;
    if (!(t > ray_.t_min && t < ray_.t_max)) return;
    const double lead = best.empty() ? Box::far : best.front().distance - t;
    if (lead < -tolerance(ray_.origin, t)) return;
    if (masks_ && (is_hole(crossing) || is_culled(crossing, ray_))) return;
    if (lead > tolerance(ray_.origin, t)) best.clear();
    best.push_back(crossing);
  }

  std::vector<Crossing> best;

 private:
  Ray ray_;
  bool masks_;
};

Vec3 at(const Ray& ray, double t) { return ray.origin + ray.direction * t; }

/// `gap`, the origin's distance from a surface; or 0 if that is only the rounding of coordinates
/// of this size. Then the ray meets the surface at 0, which does not count.
double beyond_rounding(double gap, const Vec3& a, const Vec3& b) {
  return std::abs(gap) > 0x1p-48 * (length(a) + length(b)) ? gap : 0;
}

/// Calls `take(t)` for each solution of a·t² + 2b·t + c = 0. It may be infinite or NaN if a is 0.
template <class Take>
void solve(double a, double b, double c, const Take& take) {
  const double discriminant = b * b - a * c;
  if (discriminant < -0x1p-50 * b * b) return;
  const double q = -(b + std::copysign(std::sqrt(std::max(discriminant, 0.0)), b));
  take(q / a);
  take(c / q);
}

/// NaN for a ray that is parallel to the plane.
double distance_to_plane(const Ray& ray, const Vec3& point, const Vec3& normal) {
  const double approach = dot(ray.direction, normal);
  if (std::abs(approach) < 0x1p-48) return NAN;
  return beyond_rounding(dot(point - ray.origin, normal), point * normal, ray.origin * normal) /
         approach;
}

void cross_disc(const Ray& ray, const Vec3& centre, const Vec3& normal, double radius,
                Nearest& nearest) {
  const double t = distance_to_plane(ray, centre, normal);
  if (length(at(ray, t) - centre) <= radius) nearest.offer({t, normal});
}

/// The side of a cylinder or cone, whose radius is `radius` at mid-height and shrinks by `taper`
/// for each unit along the axis.
template <class S>
void cross_side(const Ray& ray, const S& shape, double radius, double taper, Wrap wrap,
                Nearest& nearest) {
  const auto across = [&](const Vec3& v) { return v - shape.axis * dot(v, shape.axis); };
  const Vec3 start = ray.origin - shape.centre, o = across(start), d = across(ray.direction);
  // At t the side's radius is r0 + r1·t, and the ray is |o + t·d| from the axis.
  const double r0 = radius - taper * dot(start, shape.axis);
  const double r1 = -taper * dot(ray.direction, shape.axis);
  const double gap = beyond_rounding(length(o) - std::abs(r0), shape.centre, ray.origin);
  solve(dot(d, d) - r1 * r1, dot(o, d) - r0 * r1, gap * (length(o) + std::abs(r0)), [&](double t) {
    const Vec3 offset = start + ray.direction * t, outwards = across(offset);
    const bool at_apex =
        taper > 0 && length(outwards) <= 0x1p-40 * length(start) && dot(offset, shape.axis) > 0;
    if (at_apex) {
      nearest.offer({t, shape.axis, wrap});
    } else if (std::abs(dot(offset, shape.axis)) <= shape.height / 2) {
      nearest.offer({t, unit(unit(outwards) + shape.axis * taper), wrap});
    }
  });
}

void cross_shape(const Ray& ray, const Sphere& sphere, Nearest& nearest) {
  const Vec3 start = ray.origin - sphere.centre;
  const double radius = sphere.diameter / 2, away = length(start);
  const double gap = beyond_rounding(away - radius, sphere.centre, ray.origin);
  solve(1, dot(start, ray.direction), gap * (away + radius), [&](double t) {
    nearest.offer({t, unit(start + ray.direction * t), Wrap::globe});
  });
}

void cross_shape(const Ray& ray, const Plane& plane, Nearest& nearest) {
  nearest.offer({distance_to_plane(ray, plane.point, plane.normal), plane.normal});
}

void cross_shape(const Ray& ray, const Cylinder& cylinder, Nearest& nearest) {
  const double radius = cylinder.diameter / 2;
  const Vec3 half = cylinder.axis * (cylinder.height / 2);
  cross_side(ray, cylinder, radius, 0, Wrap::tube, nearest);
  cross_disc(ray, cylinder.centre + half, cylinder.axis, radius, nearest);
  cross_disc(ray, cylinder.centre - half, -cylinder.axis, radius, nearest);
}

void cross_shape(const Ray& ray, const Cone& cone, Nearest& nearest) {
  const double radius = cone.diameter / 2;
  cross_side(ray, cone, radius / 2, radius / cone.height, Wrap::funnel, nearest);
  cross_disc(ray, cone.centre - cone.axis * (cone.height / 2), -cone.axis, radius, nearest);
}

/// Looks along a ray, which is then the point (0, 0). A corner lands on the same point for each
/// triangle that has it, so a closed mesh shows no gap.
class Sight {
 public:
  explicit Sight(const Ray& ray) : origin_(ray.origin) {
    const Vec3& d = ray.direction;
    right_ = std::abs(d.x) > std::abs(d.z) ? Vec3{-d.y, d.x, 0} : Vec3{0, -d.z, d.y};
    up_ = cross(d, right_);
  }

  /// Each corner's share in the point (0, 0) is in proportion to the area between that and the
  /// opposite edge. The point is inside if none is negative.
  [[nodiscard]] std::optional<Vec3> corner_shares(const Triangle& triangle) const {
    const Vec3 a = triangle.a - origin_, b = triangle.b - origin_, c = triangle.c - origin_;
    const auto along = [&](const Vec3& axis) {
      return Vec3{dot(a, axis), dot(b, axis), dot(c, axis)};
    };
    const Vec3 areas = cross(along(right_), along(up_));
    const Vec3 shares = areas * (1 / (areas.x + areas.y + areas.z));
    if (shares.x >= 0 && shares.y >= 0 && shares.z >= 0) return shares;
    return std::nullopt;
  }

 private:
  Vec3 origin_, right_{}, up_{};
};

Crossing crossing_of_plane(const Ray& ray, const Triangle& triangle) {
  const Vec3 normal = unit(cross(triangle.b - triangle.a, triangle.c - triangle.a));
  return {distance_to_plane(ray, triangle.a, normal), normal};
}

void cross_shape(const Ray& ray, const Triangle& triangle, Nearest& nearest) {
  if (Sight(ray).corner_shares(triangle)) nearest.offer(crossing_of_plane(ray, triangle));
}

void add_curvature(const MeshInstance& instance, Crossing& crossing) {
  const MeshData& data = instance.data;
  const auto& corners = data.faces[crossing.own_face];
  const auto corner = [&](int i) { return data.vertices[corners[i]] - data.vertices[corners[0]]; };
  const Vec3 point = corner(1) * crossing.weights.y + corner(2) * crossing.weights.z;
  const Vector3<Vec3> turn =
      (Affine::scaling(1 / length(instance.to_world.rows.x), {}) * instance.to_world).for_normals();
  Vec3 blend{}, bulge{};
  for (int i = 0; i < 3; ++i) {
    const Vec3 normal = unit(turn * data.normals[corners[i]]);
    const double weight = component(crossing.weights, i);
    blend = blend + normal * weight;
    bulge = bulge + normal * (dot(instance.to_world.rows * (corner(i) - point), normal) * weight);
  }
  if (!is_finite(unit(blend))) return;  // A normal is zero.
  crossing.smooth_normal = unit(blend);
  crossing.bulge = bulge;
}

std::optional<Crossing> cross_face(const Ray& ray, const Sight& sight, const MeshInstance& instance,
                                   std::size_t face) {
  if (instance.data.point_radius > 0) {
    Nearest nearest(ray, false);
    cross_shape(ray, instance.ball(face), nearest);
    if (nearest.best.empty()) return std::nullopt;
    return nearest.best.front();
  }
  const Triangle triangle = instance.triangle(face);
  const std::optional<Vec3> shares = sight.corner_shares(triangle);
  if (!shares) return std::nullopt;
  Crossing crossing = crossing_of_plane(ray, triangle);
  if (instance.to_world.determinant() < 0) crossing.normal = -crossing.normal;
  crossing.own_face = face;
  crossing.weights = *shares;
  crossing.corners = triangle;
  crossing.to_world = instance.to_world;
  if (!instance.data.normals.empty()) add_curvature(instance, crossing);
  return crossing;
}

void cross_shape(const Ray& ray, const Mesh& mesh, Nearest& nearest) {
  const Sight sight(ray);
  std::size_t first = 0;
  for_each_mesh_instance(mesh, [&](const MeshInstance& instance) {
    for (int face = 0, count = instance.count(); face < count; ++face) {
      std::optional<Crossing> crossing = cross_face(ray, sight, instance, face);
      if (!crossing) continue;
      crossing->face = first + face;
      crossing->instance = &instance.data;
      crossing->own_face = face;
      nearest.offer(*crossing);
    }
    first += instance.count();
  });
}

}  // namespace

double tolerance(const Vec3& origin, double distance) {
  return 0x1p-32 * distance + 0x1p-44 * largest_component(origin);
}

std::vector<Crossing> first_crossings(const Shape& shape, const Ray& ray, bool masks) {
  Nearest nearest(ray, masks);
  std::visit([&](const auto& typed) { cross_shape(ray, typed, nearest); }, shape);
  return std::move(nearest.best);
}

}  // namespace raylane::reference
