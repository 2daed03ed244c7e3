/// The BVH described for people: for the study's figures and the viewer's wireframe.
#pragma once

#include <array>
#include <vector>

#include "geometry/geometry.hpp"

namespace raylane {

struct BvhShape {
  std::size_t nodes = 0, children = 0;  ///< Of `fan` places a node, `children` are in use.
  std::size_t node_bytes = 0, leaf_bytes = 0;
  std::vector<std::size_t> leaves_by_depth;        ///< [0] counts the root's own leaves.
  std::array<std::size_t, fan> leaves_by_count{};  ///< [n - 1] counts leaves of n primitives.
  std::array<std::size_t, Types::size> primitives_by_type{};  ///< Unbounded ones too.
};

BvhShape shape_of(const Geometry& geometry);

/// In the scene's coordinates: the boxes `depth` levels below the root's children, and those of
/// leaves above that level. Stops at `most` boxes.
std::vector<Box> boxes_at(const Geometry& geometry, int depth, std::size_t most);

}  // namespace raylane
