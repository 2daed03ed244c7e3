/// From shapes to float32 primitives with boxes, still in their own order.
#pragma once

#include <array>
#include <vector>

#include "geometry/geometry.hpp"

namespace raylane {

template <class S>
struct Staged {
  std::array<float, field_count<S>> fields;
  std::int32_t primitive;
};

struct Staging {
  bool makes_huge;  ///< A HugeSphere has no box, and an instance needs one.
  Types::Arrays<Staged> primitives;
  LargeArray<bvh::Item> bounded;  ///< Each has the type and the index of a Staged.
  std::vector<bvh::Item> unbounded;
  std::vector<Misfit> misfits;

  template <class S>
  [[nodiscard]] const LargeArray<Staged<S>>& of() const {
    return std::get<Types::index<S>>(primitives);
  }
};

/// With room for the rounding of a shape to float32, and for that of the box test.
bvh::Bounds padded(const bvh::Bounds& box);

Staging stage(const ShapeList& shapes, const LocalFrame& frame, bool makes_huge);

}  // namespace raylane
