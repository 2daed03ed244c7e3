/// The connected components of a mesh: the separate things that it consists of.
///
/// Two faces are connected if they have a corner in the same place, whatever its index. Each solid
/// is a component by itself. Faces of no area belong to none.
#pragma once

#include "geometry/shape_set.hpp"

namespace raylane {

/// The box and the size of a primitive or of a component.
struct SizedBox {
  Box bounds;
  double size = 0;  ///< The length that rounding must be small against.

  /// Whether it is a point but for float64's rounding, of which this allows 256 steps.
  [[nodiscard]] bool is_degenerate() const { return size <= 0x1p-44 * bounds.reach_from({}); }
};

/// The size of a triangle is the longest side of its box. That of a solid is its diameter,
/// or 1/256 of the longest side of its box if that is more.
SizedBox sized_box_of(const ShapeSet& shapes, std::int32_t primitive);

/// Whether a primitive is a solid, or a triangle with an area.
bool can_be_hit(const ShapeSet& shapes, std::int32_t primitive);

struct Component : SizedBox {
  std::int32_t largest_primitive = 0;
  /// Whether it is a solid, or encloses something: each of its edges has an even number of faces.
  bool is_closed = true;
};

struct Components {
  std::vector<Component> list;
  /// For each candidate, the index of its component, or `none` if that is not in the list.
  std::vector<std::int32_t> of_candidate;
  static constexpr std::int32_t none = -1;
};

/// The components that consist wholly of `candidates`. Those are primitives that can be hit, in
/// rising order. It is quick if there are few of them.
Components components_among(const ShapeSet& shapes, std::span<const std::int32_t> candidates);

std::vector<Component> all_components(const ShapeSet& shapes);

/// The *bulk* of a mesh is its size without the empty space: the root of the sum of the squares of
/// its primitives' sizes. That of a surface is about the side of a square of twice its area. It is
/// found on first use.
double bulk_of(const ShapeSet& shapes);

/// That of some of a mesh's primitives, which is at most the mesh's own.
double bulk_of(std::span<const Shape> sample);

}  // namespace raylane
