/// Where a scene is and how large: what soft shadows, ambient occlusion and the viewer scale by.
#pragma once

#include "core/pieces.hpp"

namespace raylane {

struct Extent {
  Vec3 centre{};
  double radius = 1;  ///< Finite and above 0.
};

/// A ball around nine tenths of the bounded objects, so that a ground sphere or a stray far object
/// does not count. With only planes, the camera's distance from them gives the radius.
Extent extent_of(const Scene& scene, Ruler& ruler);
Extent extent_of(const Scene& scene);

}  // namespace raylane
