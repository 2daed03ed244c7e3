/// Which side of each face is the outside.
///
/// The winding number adds up the solid angles of faces, signed by the way that each winds. Real
/// meshes have faces that are flipped, repeated, or given in both windings, and those would spoil
/// the sum. So each face gets a weight first: 1 as it is, −1 if it is flipped, 0 for a repeat.
/// Where two bodies in one mesh share a wall, the first copy of that wall stands for both, with 0
/// or ±2.
#pragma once

#include "geometry/shape_set.hpp"

namespace raylane {

/// Winding numbers are summed apart for each layer, and `contains` says inside if any layer does.
/// So neither an inside-out mesh nor the open walls of a room can take a closed mesh's inside away.
/// The query `winding_number` adds up the layers, and there they may cancel.
enum class Layer : std::uint8_t {
  outward,  ///< Shells of closed meshes that face outwards, with their cavities.
  inward,   ///< The same for shells that are inside out.
  open,     ///< All other meshes. Several of them together may enclose a volume.
  solids,   ///< Spheres, cylinders and cones.
};
inline constexpr Layer all_layers[]{Layer::outward, Layer::inward, Layer::open, Layer::solids};

struct Orientation {
  struct Face {
    std::int8_t weight = 0;
    Layer layer = Layer::open;
  };
  std::vector<Face> faces;
  bool is_closed = false;  ///< If not, all its faces are in the open layer.
};

/// The shapes must be triangles, and `welded` comes from `weld` in topology.hpp. Uses the threads
/// of the current oneTBB arena.
Orientation orient(const ShapeSet& shapes, const std::vector<std::uint32_t>& welded);

/// The same with the mesh's own `welding_pitch`, built on first use and kept with the shapes.
const Orientation& orientation_of(const ShapeSet& shapes);

}  // namespace raylane
