/// Meshes that no single frame of float32 can hold.
///
/// Float32 rounds a corner, and a ray's origin, to 2⁻²⁴ of its distance from the frame's anchor. A
/// centimetre is lost 100 km away. So a mesh whose components are that small and that far apart is
/// divided into *chunks*. Each has a frame and a tree of its own, and becomes an instance of the
/// top level. A component is never divided, and its faces keep the numbers that they have in the
/// mesh.
///
/// Only whole components count. A tiny face within a larger surface is no reason to divide a mesh,
/// since its neighbours catch the rays that rounding takes from it. Nor are the stray faces of
/// scans and CAD models: see `Tolerance`.
#pragma once

#include "geometry/components.hpp"
#include "geometry/local_frame.hpp"

namespace raylane {

/// Says how far from the anchor of its tree each component of a mesh may lie.
class Tolerance {
 public:
  /// Any component may lie this many times its size away. Rounding then moves it by at most 2⁻⁸ of
  /// its size.
  static constexpr double most_sizes = 0x1p16;
  /// What lies farther than this many times the mesh's bulk is taken to lie across empty space. It
  /// is also how many of its sizes from the origin a mesh may lie and keep that as its anchor.
  static constexpr double most_bulks = 256;

  /// A `bulk` below the mesh's own errs towards too far.
  Tolerance(const ShapeSet& shapes, double bulk);

  /// The distance that holds for a component of this size or more. Unless it lies across empty
  /// space, an open one may be of any size. So may a closed one that was given in float32, which
  /// has been rounded already.
  [[nodiscard]] double least_reach(double size, bool is_closed) const;

  /// The same, but infinite for a component that is so small that it is taken for a collapsed face.
  [[nodiscard]] double reach_of(const Component& component) const;

 private:
  double bulk_;
  bool has_floats_;
};

/// Whether every component can do with an anchor that is `reach` away. It is quick from the second
/// call on.
bool tolerates(const ShapeSet& shapes, double reach);

struct Chunk {
  std::vector<std::int32_t> primitives;  ///< In rising order.
  Vec3 anchor;                           ///< In the mesh's coordinates.
};

/// The coordinates in which a mesh is held.
struct Layout {
  LocalFrame frame;  ///< That of the mesh's own tree. It rounds no vertex of float32.
  /// Empty if `frame` holds the whole mesh, as it nearly always does.
  std::vector<Chunk> chunks{};
  double smallest_outlier = Box::far;  ///< The size of the smallest component that needs a chunk.
  std::string refusal{};               ///< The cause, if even chunks cannot hold the mesh.
};

/// It is found on first use.
const Layout& layout_of(const ShapeSet& shapes);

/// The frame that a layout has, unless some component is too far from its anchor. `sample` comes
/// from `sample_of`.
LocalFrame usual_frame(const ShapeSet& shapes, const std::vector<Shape>& sample);

/// Those of the layout. Throws std::invalid_argument if that has a refusal.
const std::vector<Chunk>& chunks_of(const ShapeSet& shapes);

/// Vertices count as one if they lie within about a millionth of this length. It is the mesh's
/// size, unless that is mostly empty space, or the mesh has chunks.
double welding_size(const ShapeSet& shapes);

using Trees = std::vector<std::shared_ptr<const BottomLevelBvh>>;

/// A tree for each chunk, into which it is copied under the placement's matrix. Uses the threads of
/// the current oneTBB arena.
Trees build_chunks(const Placement& placement);

/// The same in the mesh's own coordinates. They are built on first use.
const Trees& trees_of_chunks(const ShapeSet& shapes);

}  // namespace raylane
