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
  Types::Arrays<Staged> primitives;
  LargeArray<bvh::Item> bounded;  ///< Each has the type and the index of a Staged.
  std::vector<bvh::Item> unbounded;
  std::vector<Misfit> misfits;

  template <class S>
  [[nodiscard]] const LargeArray<Staged<S>>& of() const {
    return std::get<Types::index<S>>(primitives);
  }
};

Staging stage(const ShapeList& shapes, const LocalFrame& frame);

}  // namespace raylane
