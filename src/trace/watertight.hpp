/// The one test that decides whether a ray hits a triangle. The kernels answer for it only where
/// their own error bounds leave no doubt, so all back ends and traversals agree on every edge.
#pragma once

#include "geometry/primitives.hpp"

namespace raylane::kernel {

/// Whether a ray through an edge or a corner hits all the triangles that share it, or only those
/// that it would if it were nudged aside.
enum class Edges { shared, owned };

/// To the triangle at `place`. Not above 0 if the ray misses it, runs
/// in its plane or starts there, or if it has no area.
float watertight_distance(const Leaf<Triangle>& leaf, int place, const Vec3f& origin,
                          const Vec3f& direction, Edges edges = Edges::shared);

}  // namespace raylane::kernel
