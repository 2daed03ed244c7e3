/// A scene as the kernels see it.
#pragma once

#include "flat/geometry.hpp"
#include "flat/lighting.hpp"
#include "flat/materials.hpp"

namespace raylane::flat {

struct FlatScene {
  FlatScene(const Scene& scene, const Scales& scales)
      : geometry(scene), materials(scene, geometry), lighting(scene, scales, geometry.frame) {}

  Geometry geometry;
  Materials materials;
  Lighting lighting;
};

}  // namespace raylane::flat
