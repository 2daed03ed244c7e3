/// From a scene's objects to float32 primitives with boxes, still in the file's order.
#pragma once

#include <array>
#include <vector>

#include "flat/binary_tree.hpp"
#include "flat/geometry.hpp"

namespace raylane::flat {

template <class S>
struct Staged {
  std::array<float, field_count<S>> fields;
};

struct Staging {
  Types::Vectors<Staged> primitives;
  std::vector<Item> bounded, unbounded;
};

/// Also numbers the primitives in `geometry`, and adds its warnings.
Staging stage(const Scene& scene, Geometry& geometry);

}  // namespace raylane::flat
