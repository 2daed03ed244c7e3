/// Meshes that no single frame of float32 can hold.
///
/// Float32 rounds a corner, and a ray's origin, to 2⁻²⁴ of its distance from the frame's anchor. A
/// centimetre is lost 100 km away. So a mesh whose components are that small and that far apart is
/// divided into *chunks*. Each has a frame and a tree of its own, and becomes an instance of the
/// top level. A component is never divided, and its faces keep the numbers that they have in the
/// mesh.
///
/// Only whole components count. A tiny face within a larger surface is no reason to divide a mesh,
/// since its neighbours catch the rays that rounding takes from it.
#pragma once

#include "geometry/components.hpp"
#include "geometry/local_frame.hpp"

namespace raylane {

/// A component lies at most this many times its size from the anchor of its tree. Rounding then
/// moves it by at most 2⁻⁸ of its size.
inline constexpr double most_sizes_from_anchor = 0x1p16;

inline bool is_too_far(const SizedBox& box, const Vec3& anchor) {
  return box.bounds.reach_from(anchor) > most_sizes_from_anchor * box.size;
}

struct Chunk {
  std::vector<std::int32_t> primitives;  ///< In rising order.
  Vec3 anchor;                           ///< In the mesh's coordinates.
};

/// The frame of a mesh's own tree. It rounds no vertex that was given in float32.
LocalFrame frame_of(const ShapeSet& shapes);

/// Empty if `frame_of` holds the whole mesh, as it nearly always does. They are found on first use.
/// Throws std::invalid_argument if even chunks cannot hold it.
const std::vector<Chunk>& chunks_of(const ShapeSet& shapes);

using Trees = std::vector<std::shared_ptr<const BottomLevelBvh>>;

/// A tree for each chunk, into which it is copied under the placement's matrix. Uses the threads of
/// the current oneTBB arena.
Trees build_chunks(const Placement& placement);

/// The same in the mesh's own coordinates. They are built on first use.
const Trees& trees_of_chunks(const ShapeSet& shapes);

}  // namespace raylane
