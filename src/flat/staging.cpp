#include "flat/staging.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

#include "core/validate.hpp"

namespace raylane::flat {
namespace {

enum class Fit { good, coarse, out_of_range };

/// A surface is placed to within 2⁻²⁴ of the largest number that describes it. Past these ratios
/// of that number to the surface's distance, a sphere changes form and other shapes get a warning.
constexpr double huge_ratio = 32, coarse_ratio = 0x1p12;

/// Wide enough to hold the primitive after both have been rounded to float32.
Bounds padded(const Box& box) {
  const auto quad = [](const Vec3& v) { return Quad{float(v.x), float(v.y), float(v.z), 0}; };
  constexpr Quad limit = Quad{1, 1, 1, 1} * float(LocalFrame::range);
  Quad low = quad(box.low), high = quad(box.high);
  low = low > -limit ? low : -limit;
  high = high < limit ? high : limit;
  const Quad reach = -low > high ? -low : high;
  const float margin = 0x1p-21F * (reach[0] + reach[1] + reach[2]);
  return {low - margin, high + margin};
}

template <class S>
Fit add(Staging& staging, const S& shape, std::int32_t primitive) {
  if constexpr (std::is_same_v<S, Sphere>) {
    const double radius = shape.diameter / 2;
    const double near = radius * (1 - 1 / huge_ratio), far = radius * (1 + 1 / huge_ratio);
    const double away_squared = dot(shape.centre, shape.centre);
    if (away_squared > near * near && away_squared < far * far) {
      return add(staging, HugeSphere{shape}, primitive);
    }
  }
  if constexpr (std::is_same_v<S, Triangle>) {
    if (cross(shape.b - shape.a, shape.c - shape.a) == Vec3{}) return Fit::good;  // Invisible.
  }

  const auto exact = std::bit_cast<std::array<double, field_count<S>>>(Description<S>::pack(shape));
  double largest = 0;
  for (const double field : exact) {
    if (!(std::abs(field) < LocalFrame::range)) return Fit::out_of_range;
    largest = std::max(largest, std::abs(field));
  }

  auto& staged = std::get<Types::index<S>>(staging.primitives);
  const Box box = Description<S>::bounds(shape);
  (box.empty() ? staging.unbounded : staging.bounded)
      .emplace_back(box.empty() ? Bounds{} : padded(box), primitive, Types::index<S>,
                    staged.size());
  std::ranges::transform(exact, staged.emplace_back().fields.begin(),
                         [](double field) { return float(field); });

  const bool coarse = largest > coarse_ratio && !box.empty() &&
                      largest > coarse_ratio * std::abs(Description<S>::distance(shape, {}));
  return coarse ? Fit::coarse : Fit::good;
}

}  // namespace

Staging stage(const Scene& scene, Geometry& geometry) {
  Staging staging;
  staging.bounded.reserve(scene.objects.size());
  std::int32_t& next = geometry.primitive_count;
  std::vector<std::int32_t>& firsts = geometry.first_primitive;

  for (std::size_t index = 0; index < scene.objects.size(); ++index) {
    const Object& object = scene.objects[index];
    const auto add_shape = [&]<class S>(const S& shape) {
      const S local = geometry.frame.to_local(shape);
      if constexpr (std::is_same_v<S, Mesh>) {
        // Up to the first mesh, objects and primitives were numbered alike.
        while (firsts.size() <= index) firsts.push_back(std::int32_t(firsts.size()));
        Fit worst = Fit::good;
        for (std::size_t face = 0; face < shape.data->faces.size(); ++face) {
          worst = std::max(worst, add(staging, Description<Mesh>::face(local, face), next++));
        }
        return worst;
      } else {
        return add(staging, local, next++);
      }
    };
    const Fit fit = std::visit(add_shape, object.shape);
    if (!firsts.empty()) firsts.push_back(next);
    if (fit != Fit::good) {
      warn(geometry.warnings, Code::SCENE_PRECISION, object,
           fit == Fit::coarse
               ? "Too large for its distance from the camera; float32 may draw it roughly"
               : "Too far away or too large for float32; only the reference back end draws it");
    }
  }
  return staging;
}

}  // namespace raylane::flat
