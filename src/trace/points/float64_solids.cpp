// The nearest point of a sphere, a cylinder or a cone under any matrix.
//
// The matrix makes them an ellipsoid, and a slanted elliptic cylinder or cone. Jacobi rotations
// find their principal axes. There, with semi-axes eᵢ, the nearest point to p has the coordinates
// pᵢ eᵢ² / (eᵢ² + λ), and the Lagrange multiplier λ is the one root of a falling function. See
// Eberly, "Distance from a Point to an Ellipse, an Ellipsoid, or a Hyperellipsoid".
//
// A cylinder or a cone is convex. So its nearest point is that of a cap, or else that of its
// endless side, if that lies between the caps.
#include <stdexcept>

#include "geometry/distortion.hpp"
#include "trace/points/float64.hpp"

namespace raylane::kernel {
namespace {

/// Jacobi's method converges quadratically, and needs about five sweeps. This only bounds the loop.
constexpr int most_sweeps = 24;

/// A cosine below this cannot be told from 0. It is 8 roundings of float64: 3 for the dot product,
/// and the rest for the rotation that made the two vectors.
constexpr double cosine_error = 8 * 0x1p-53;

bool are_perpendicular(const Vec3& a, const Vec3& b) {
  return std::abs(dot(a, b)) <= cosine_error * length(a) * length(b);
}

/// One Jacobi rotation: turns two conjugate semi-diameters of an ellipse into its semi-axes, which
/// are perpendicular. Returns whether it changed them.
bool make_perpendicular(Vec3& a, Vec3& b) {
  if (are_perpendicular(a, b)) return false;
  const double angle = std::atan(2 * dot(a, b) / (dot(a, a) - dot(b, b))) / 2;
  const double cosine = std::cos(angle), sine = std::sin(angle);
  std::tie(a, b) = std::pair(a * cosine + b * sine, b * cosine - a * sine);
  return true;
}

/// The same for a semi-diameter and the axis of a cone, which a hyperbolic rotation preserves.
bool make_perpendicular_to_axis(Vec3& across, Vec3& axis) {
  if (are_perpendicular(across, axis)) return false;
  const Vec3 sum = axis + across, difference = axis - across;  // Two lines of the cone.
  const double by = std::sqrt(length(difference) / length(sum));
  across = (sum * by - difference * (1 / by)) * 0.5;
  axis = (sum * by + difference * (1 / by)) * 0.5;
  return true;
}

/// Where `is_before` stops holding between two positive numbers. It bisects their bits, and so
/// finds a tiny root as precisely as a large one.
template <class IsBefore>
double bisect(double from, double to, const IsBefore& is_before) {
  auto low = std::bit_cast<std::uint64_t>(from), high = std::bit_cast<std::uint64_t>(to);
  while (low + 1 < high) {
    const std::uint64_t middle = low + (high - low) / 2;
    (is_before(std::bit_cast<double>(middle)) ? low : high) = middle;
  }
  return std::bit_cast<double>(high);
}

/// The points pᵢ eᵢ² / (eᵢ² + λ) for all λ. The one that lies on the ellipse or ellipsoid around
/// the origin is the nearest point. Their parameter is t = λ + the least eᵢ². For a point deep
/// inside, that sum is tiny, and would lose its digits if it were worked out from λ.
template <int N>
class Candidates {
 public:
  Candidates(const std::array<Vec3, N>& semi_axes, const Vec3& point) : axes_(semi_axes) {
    for (int i = 0; i < N; ++i) squares_[i] = dot(axes_[i], axes_[i]);
    least_square = std::ranges::min(squares_);
    spread = std::ranges::max(squares_) - least_square;
    for (int i = 0; i < N; ++i) {
      const double product = dot(point, axes_[i]);
      products_[i] = std::copysign(std::max(std::abs(product), nudge * squares_[i]), product);
      products_length += products_[i] * products_[i];
    }
    products_length = std::sqrt(products_length);
  }

  double least_square, spread;  ///< The least eᵢ², and how much larger the largest is.
  double products_length = 0;   ///< The length of the vector of the pᵢ eᵢ.

  /// The factor by which the ellipsoid would have to grow to pass through the candidate. It lies
  /// between products_length / (t + spread) and products_length / t.
  [[nodiscard]] double size(double t) const {
    double sum = 0;
    for (int i = 0; i < N; ++i) sum += share(i, t) * share(i, t);
    return std::sqrt(sum);
  }

  /// Its offset is from the origin.
  [[nodiscard]] SurfacePoint at(double t) const {
    SurfacePoint candidate{};
    for (int i = 0; i < N; ++i) {
      candidate.offset = candidate.offset + axes_[i] * share(i, t);
      candidate.normal = candidate.normal + axes_[i] * (share(i, t) / squares_[i]);
    }
    return candidate;
  }

  /// A lower end for bisection. After the nudge, `size` is over 2¹⁴⁰ here, so every root is larger.
  [[nodiscard]] double least_t() const { return 0x1p-200 * least_square; }

  [[nodiscard]] SurfacePoint on_surface() const {
    return at(bisect(std::max(least_t(), products_length - spread), products_length,
                     [&](double t) { return size(t) > 1; }));
  }

 private:
  /// A point in a plane of symmetry may have two nearest points. To choose one, it is moved off
  /// that plane by this share of the semi-axis, which is less than a rounding of float64.
  static constexpr double nudge = 0x1p-60;

  /// The candidate's coordinate i, in units of that semi-axis.
  [[nodiscard]] double share(int i, double t) const {
    return products_[i] / (squares_[i] - least_square + t);
  }

  std::array<Vec3, N> axes_;
  std::array<double, N> squares_{}, products_{};
};

SurfacePoint seen_from(const Vec3& point, const SurfacePoint& found) {
  return {found.offset - point, found.normal};
}

const SurfacePoint& nearer_of(const SurfacePoint& a, const SurfacePoint& b) {
  return dot(b.offset, b.offset) < dot(a.offset, a.offset) ? b : a;
}

SurfacePoint nearest_on_ellipsoid(Vec3 u, Vec3 v, Vec3 w, const Vec3& point) {
  for (int sweep = 0; sweep < most_sweeps; ++sweep) {
    const std::array turned{make_perpendicular(u, v), make_perpendicular(v, w),
                            make_perpendicular(w, u)};
    if (turned == std::array{false, false, false}) break;
  }
  return seen_from(point, Candidates<3>({u, v, w}, point).on_surface());
}

/// A cylinder or a cone. Its base is the ellipse u cos θ + v sin θ around the origin.
class CappedQuadric {
 public:
  CappedQuadric(const Vec3& u, const Vec3& v, const Vec3& axis) : u_(u), v_(v), axis_(axis) {
    make_perpendicular(u_, v_);
    up_ = unit(cross(u_, v_));
    if (dot(up_, axis) < 0) up_ = -up_;
  }

  [[nodiscard]] SurfacePoint nearest_on_cylinder(const Vec3& point) const {
    const SurfacePoint cap =
        nearer_of(nearest_on_cap(point, -up_), nearest_on_cap(point - axis_, up_));
    const Vec3 along = unit(axis_);
    const auto across = [&](const Vec3& a) { return a - along * dot(a, along); };
    Vec3 u = across(u_), v = across(v_);
    make_perpendicular(u, v);
    return side_or_cap(seen_from(across(point), Candidates<2>({u, v}, across(point)).on_surface()),
                       cap, point);
  }

  [[nodiscard]] SurfacePoint nearest_on_cone(const Vec3& point) const {
    Vec3 u = u_, v = v_, w = -axis_;
    for (int sweep = 0; sweep < most_sweeps; ++sweep) {
      const std::array turned{make_perpendicular_to_axis(u, w), make_perpendicular_to_axis(v, w),
                              make_perpendicular(u, v)};
      if (turned == std::array{false, false, false}) break;
    }
    // From the apex, the candidate of size s lies at s w, and λ must satisfy (w·w − λ) s = p·w. If
    // none does, t runs up to its bound, where the candidate is the apex. That bound makes s less
    // than 2⁻⁸⁰, which float64 cannot tell from 0.
    const Vec3 from_apex = point - axis_;
    const Candidates<2> candidates({u, v}, from_apex);
    const double pole = dot(w, w) + candidates.least_square, depth = dot(from_apex, w);
    const double t = bisect(candidates.least_t(),
                            0x1p80 * (pole + candidates.spread + candidates.products_length),
                            [&](double x) { return (pole - x) * candidates.size(x) > depth; });
    const SurfacePoint ring = candidates.at(t);
    const Vec3 down = w * candidates.size(t);
    const SurfacePoint side{ring.offset + down - from_apex, ring.normal - down * (1 / dot(w, w))};
    return side_or_cap(side, nearest_on_cap(point, -up_), point);
  }

 private:
  [[nodiscard]] SurfacePoint nearest_on_cap(const Vec3& point, const Vec3& normal) const {
    const double x = dot(point, u_) / dot(u_, u_), y = dot(point, v_) / dot(v_, v_);
    if (x * x + y * y <= 1) return {up_ * -dot(point, up_), normal};
    return {Candidates<2>({u_, v_}, point).on_surface().offset - point, normal};
  }

  /// `side` is on the endless side, and counts only if it lies between the base and the top.
  [[nodiscard]] SurfacePoint side_or_cap(const SurfacePoint& side, const SurfacePoint& cap,
                                         const Vec3& point) const {
    // A cone's apex is at the height 1, but rounding may put it just above, and it must still
    // count. This allows 2²³ roundings of float64, for a distant point, and is still below one of
    // float32.
    constexpr double apex_tolerance = 0x1p-30;
    const double height = dot(point + side.offset, up_) / dot(axis_, up_);
    return height >= 0 && height <= 1 + apex_tolerance ? nearer_of(cap, side) : cap;
  }

  Vec3 u_, v_, axis_, up_{};
};

}  // namespace

SurfacePoint nearest_on_solid(const Shape& solid, const Affine& to_world, const Vec3& point) {
  const bool is_flat = distortion_of(to_world) == Distortion::flattened;
  const Vector3<Vec3> rows = is_flat ? thickened(to_world).rows : to_world.rows;
  const auto on_solid = [&]<class S>(const S& s) -> SurfacePoint {
    if constexpr (std::is_same_v<S, Sphere>) {
      const auto [x, y, z] = transposed(rows);
      const double radius = s.diameter / 2;
      return nearest_on_ellipsoid(x * radius, y * radius, z * radius, point - to_world(s.centre));
    } else if constexpr (std::is_same_v<S, Cylinder> || std::is_same_v<S, Cone>) {
      const Vec3 aside = std::abs(s.axis.x) < 0.5 ? Vec3{1, 0, 0} : Vec3{0, 1, 0};
      const Vec3 u = unit(cross(s.axis, aside)) * (s.diameter / 2), axis = rows * s.axis * s.height;
      const CappedQuadric quadric(rows * u, rows * cross(s.axis, u), axis);
      const Vec3 from_base = point - to_world(s.centre) + axis * 0.5;
      return std::is_same_v<S, Cone> ? quadric.nearest_on_cone(from_base)
                                     : quadric.nearest_on_cylinder(from_base);
    } else {
      throw std::logic_error("A world holds a shape that is neither a triangle nor a solid");
    }
  };
  return std::visit(on_solid, solid);
}

double distance_to_solid(const TopLevelBvh& top_level, std::int32_t instance,
                         std::int32_t primitive, const Vec3& point) {
  const query::Face face = top_level.face_of(instance, primitive);
  const auto& [shapes, to_world] = (*top_level.placements)[face.instance];
  return length(nearest_on_solid(shapes->shape(face.face), to_world, point).offset);
}

}  // namespace raylane::kernel
