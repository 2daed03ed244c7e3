/// The bottom level of the two-level BVH: shapes in float32, as SoA leaves under an 8-way tree, in
/// coordinates of their own. It knows no camera, light or material.
#pragma once

#include <cstdint>
#include <vector>

#include "bvh/tree.hpp"
#include "core/rounding.hpp"
#include "geometry/local_frame.hpp"
#include "geometry/opacity.hpp"
#include "geometry/primitives.hpp"
#include "geometry/shape_set.hpp"

namespace raylane {

struct BottomLevelMultipoles;
struct OrientedBox;

/// A primitive that float32 does not hold well.
struct Misfit {
  std::int32_t primitive;
  bool left_out;  ///< Or else it is there, but placed roughly.
};

/// A sphere around all the shapes of a tree. Its radius is infinite if some have no bounds, which
/// `and_beyond` says, or if the box is empty.
struct BoundingSphere {
  Vec3f centre{};
  float radius = 0;

  static BoundingSphere around(const Box& box, bool and_beyond);
};

/// Whether a sphere that is far larger than its distance may become a HugeSphere, which has no box.
enum class HugeSpheres { bounded, unbounded };

/// Widens a box by 8 roundings of its coordinates, of which 6 are needed: the rounding of a corner
/// to float32 (1), that of a ray's origin near the box (1), the slab test's two products and their
/// difference (3), and the widening itself (1). The error of an origin that is far from the box is
/// covered by `Job::box_slack`.
inline bvh::Bounds padded(const bvh::Bounds& box) {
  constexpr bvh::Quad limit = bvh::Quad{1, 1, 1, 1} * float(LocalFrame::range);
  const bvh::Quad low = bvh::max(box.low, -limit), high = bvh::min(box.high, limit);
  const bvh::Quad extent = bvh::max(-low, high);
  const float margin = roundings(8) * (extent[0] + extent[1] + extent[2]);
  return {low - margin, high + margin};
}

/// A tree holds the primitives of one or more placements, its *members*, numbered one member after
/// another. This finds the member that a primitive came from, in constant time.
class Members {
 public:
  /// If there are several, none is empty.
  explicit Members(std::span<const Placement> members);

  [[nodiscard, gnu::always_inline]] int size() const { return int(firsts_.size()) - 1; }
  [[nodiscard, gnu::always_inline]] std::int32_t first_primitive(int member) const {
    return firsts_[member];
  }
  [[nodiscard, gnu::always_inline]] int of(std::uint32_t primitive) const {
    if (blocks_.empty()) return 0;
    const auto [starts, before] = blocks_[primitive / 32];
    return before + __builtin_popcount(starts << (31 - primitive % 32)) - 1;
  }

  /// A member that was copied in under a mirroring matrix has faces that wind the other way.
  [[nodiscard, gnu::always_inline]] bool any_mirrored() const { return !mirrored_.empty(); }
  [[nodiscard, gnu::always_inline]] bool is_mirrored(int member) const {
    return mirrored_[member] != 0;
  }

 private:
  /// For 32 primitives: a bit for each that starts a member, and how many members start earlier.
  struct Block {
    std::uint32_t starts;
    std::int32_t before;
  };
  std::vector<std::int32_t> firsts_;  ///< And then the total.
  std::vector<Block> blocks_;         ///< Empty for one member.
  std::vector<std::uint8_t> mirrored_;
};

/// The opacity of those triangles that have one, in the order of the leaves.
struct LeafOpacities {
  struct OfLeaf {
    std::uint32_t first;   ///< In `faces`.
    std::uint32_t places;  ///< A bit for each place of the leaf that has an entry there.
  };
  LargeArray<OfLeaf> of_leaf;  ///< Empty if all triangles are opaque.
  LargeArray<FaceOpacity> faces;
  std::vector<std::shared_ptr<const Opacity>> owners;  ///< They keep the faces' maps alive.
};

struct BottomLevelBvh {
  /// Copies each member's shapes in under its matrix. Uses the threads of the current oneTBB arena.
  BottomLevelBvh(std::span<const Placement> placements, const LocalFrame& local, HugeSpheres huge);
  /// For one chunk of a mesh: see geometry/chunks.hpp. Its `primitives` keep their numbers, so all
  /// the chunks share one array of places.
  BottomLevelBvh(const Placement& placement, std::span<const std::int32_t> primitives,
                 const LocalFrame& local, std::shared_ptr<LargeArray<Ref>> shared_places);
  /// From the arrays that a refit has made, for `count` opaque triangles.
  BottomLevelBvh(const LocalFrame& local, Members numbering, LargeArray<Leaf<Triangle>> triangles,
                 bvh::Tree over_them, LargeArray<Ref> their_places, int count);
  BottomLevelBvh(const BottomLevelBvh&) = delete;
  BottomLevelBvh& operator=(const BottomLevelBvh&) = delete;

  LocalFrame frame;
  Members members;
  Types::Arrays<Leaf> leaves;
  bvh::Tree tree;
  Box bounds;  ///< Of the tree, in `frame`.
  BoundingSphere sphere;
  std::vector<Ref> unbounded;  ///< Leaves outside the tree, which every ray is tested against.
  int bounded_count = 0;       ///< Primitives in the tree. Faces of no area are not.
  std::shared_ptr<LargeArray<Ref>> place_storage;
  std::span<Ref> places = *place_storage;  ///< Of each primitive in its leaf.
  LeafOpacities opacities;
  std::vector<Misfit> misfits;  ///< Of a mesh's faces, only the worst.

  /// Where the nodes or leaves of each type of Ref lie, to find one without a branch.
  struct Array {
    const void* start;
    std::size_t stride;
  } arrays[Ref::node_type + 1];

  // For point queries: see geometry/points/.
  BuiltOnce<std::shared_ptr<const BottomLevelMultipoles>> multipoles;
  BuiltOnce<LargeArray<OrientedBox>> oriented_boxes;

  template <class S>
  [[nodiscard]] const Leaf<S>& leaf(Ref ref) const {
    return std::get<Types::index<S>>(leaves)[ref.index()];
  }
  [[nodiscard]] const bvh::Node& node(Ref ref) const { return tree.nodes[ref.index()]; }

  [[nodiscard, gnu::always_inline]] bool is_opaque() const { return opacities.of_leaf.empty(); }

  /// Null for an opaque triangle.
  [[nodiscard, gnu::always_inline]] const FaceOpacity* opacity_at(const Leaf<Triangle>& in,
                                                                  int place) const {
    if (is_opaque()) return nullptr;
    const auto* first_leaf =
        static_cast<const Leaf<Triangle>*>(arrays[Types::index<Triangle>].start);
    const auto [first, flagged] = opacities.of_leaf[&in - first_leaf];
    if ((flagged >> place & 1) == 0) return nullptr;
    return &opacities.faces[first + __builtin_popcount(flagged & ((1U << place) - 1))];
  }

 private:
  struct Staging;
  /// Builds the tree over the staged primitives, and packs its leaves.
  void build(std::span<const Placement> placements, Staging& staging);
  /// Derives `bounds`, `sphere` and `arrays` from the tree and the leaves.
  void finish();
};

}  // namespace raylane
