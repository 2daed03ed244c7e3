#include "geometry/staging.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

namespace raylane {
namespace {

using bvh::Bounds, bvh::Quad, bvh::quad_of;

enum class Fit { good, coarse, out_of_range };

/// A surface is placed to within 2⁻²⁴ of the largest number that describes it. Past these ratios
/// of that number to the surface's distance, a sphere changes form and other shapes are coarse.
constexpr double huge_ratio = 32, coarse_ratio = 0x1p12;

template <class S>
void add(Staging& staging, const Staged<S>& primitive, const Bounds& box) {
  auto& staged = std::get<Types::index<S>>(staging.primitives);
  if constexpr (Bounded<S>) {
    staging.bounded.emplace_back(padded(box), Types::index<S>, staged.size());
  } else {
    staging.unbounded.emplace_back(Bounds{}, Types::index<S>, staged.size());
  }
  staged.push_back(primitive);
}

/// Of a shape whose numbers are at most `largest`.
template <class S>
Fit fit_of(const S& shape, double largest) {
  if (!(largest < LocalFrame::range)) return Fit::out_of_range;
  const bool coarse = Bounded<S> && largest > coarse_ratio &&
                      largest > coarse_ratio * std::abs(Description<S>::distance(shape, {}));
  return coarse ? Fit::coarse : Fit::good;
}

template <class S>
Fit add(Staging& staging, const S& shape, std::int32_t primitive) {
  static_assert(Types::index<S> < Types::size, "Add the shape to Types");
  if constexpr (std::is_same_v<S, Sphere>) {
    const double radius = shape.diameter / 2;
    const double near = radius * (1 - 1 / huge_ratio), far = radius * (1 + 1 / huge_ratio);
    const double away_squared = dot(shape.centre, shape.centre);
    if (staging.makes_huge && radius > huge_ratio && away_squared > near * near &&
        away_squared < far * far) {
      return add(staging, HugeSphere{shape}, primitive);
    }
  }
  const auto exact = std::bit_cast<std::array<double, field_count<S>>>(Description<S>::pack(shape));
  double largest = 0;
  for (const double field : exact) {
    if (!(std::abs(field) < LocalFrame::range)) return Fit::out_of_range;
    largest = std::max(largest, std::abs(field));
  }
  Staged<S> staged{{}, primitive};
  std::ranges::transform(exact, staged.fields.begin(), [](double field) { return float(field); });
  const Box box = Description<S>::bounds(shape);
  add(staging, staged, {quad_of(box.low), quad_of(box.high)});
  return fit_of(shape, largest);
}

bool has_area(const Triangle& t) {
  // Compared and not subtracted, the products cannot be fused into a difference that is not 0.
  const Vec3 ab = t.b - t.a, ac = t.c - t.a;
  return ab.y * ac.z != ab.z * ac.y || ab.z * ac.x != ab.x * ac.z || ab.x * ac.y != ab.y * ac.x;
}

Fit add(Staging& staging, const Triangle& triangle, std::int32_t primitive) {
  if (!has_area(triangle)) return Fit::good;
  const Quad a = quad_of(triangle.a), b = quad_of(triangle.b), c = quad_of(triangle.c);
  const Bounds box{bvh::min(a, bvh::min(b, c)), bvh::max(a, bvh::max(b, c))};
  const Quad reach = bvh::max(-box.low, box.high);
  const Fit fit = fit_of(triangle, std::max({reach[0], reach[1], reach[2]}));
  if (fit == Fit::out_of_range) return fit;
  add<Triangle>(staging, {{a[0], a[1], a[2], b[0], b[1], b[2], c[0], c[1], c[2]}, primitive}, box);
  return fit;
}

}  // namespace

Bounds padded(const Bounds& box) {
  constexpr Quad limit = Quad{1, 1, 1, 1} * float(LocalFrame::range);
  const Quad low = bvh::max(box.low, -limit), high = bvh::min(box.high, limit);
  const Quad reach = bvh::max(-low, high);
  const float margin = 0x1p-21F * (reach[0] + reach[1] + reach[2]);
  return {low - margin, high + margin};
}

Staging stage(const ShapeList& shapes, const LocalFrame& frame, bool makes_huge) {
  Staging staging{makes_huge, {}, {}, {}, {}};
  staging.bounded.reserve(shapes.primitive_count());
  std::array<std::size_t, Types::size> counts{};
  for (std::size_t index = 0; index < shapes.size(); ++index) {
    const auto type = []<class S>(const S& /*shape*/) {
      return Types::index<std::conditional_t<std::is_same_v<S, Mesh>, Triangle, S>>;
    };
    counts[std::visit(type, shapes[index])] +=
        shapes.first_primitive(index + 1) - shapes.first_primitive(index);
  }
  Types::for_each([&]<class S> {
    std::get<Types::index<S>>(staging.primitives).reserve(counts[Types::index<S>]);
  });

  std::int32_t primitive = 0;
  for (std::size_t index = 0; index < shapes.size(); ++index) {
    Fit fit = Fit::good;
    const auto add_one = [&](const auto& s) { fit = std::max(fit, add(staging, s, primitive++)); };
    const auto add_shape = [&]<class S>(const S& shape) {
      if constexpr (std::is_same_v<S, Mesh>) {
        for_each_piece(frame.to_local(shape), [&](const Piece& piece) {
          const int count = shapes.holds(piece) ? piece.count() : 0;
          for (int i = 0; i < count; ++i) piece.with_primitive(i, add_one);
        });
      } else {
        add_one(frame.to_local(shape));
      }
    };
    std::visit(add_shape, shapes[index]);
    if (fit != Fit::good) staging.misfits.push_back({index, fit == Fit::out_of_range});
  }
  return staging;
}

}  // namespace raylane
