/// A new tree for a mesh whose vertices have moved, without building one.
///
/// The faces stay in the leaves in which the builder put them, and only coordinates and boxes are
/// made anew. That is many times quicker than a build, but boxes grow as neighbours drift apart. So
/// the tree's cost is compared with what it was when it was built, as in Lauterbach et al.,
/// "RT-DEFORM", 2006, and a tree that has become poor is refused.
#pragma once

#include "geometry/bottom_level.hpp"

namespace raylane {

/// What stays the same from one pose to the next. Any number of threads may use it.
class RefitPlan {
 public:
  /// `mesh` has opaque triangles, and a tree that was built for them.
  explicit RefitPlan(const ShapeSet& mesh);

  /// A tree for the same faces in a new pose, in the frame that a build would choose. It is null if
  /// a build is needed: the tree would be poor, a face that it lacks has gained an area, all of a
  /// leaf's have lost theirs, a corner is out of range or not finite, or the pose needs chunks.
  /// Uses the threads of the current oneTBB arena.
  [[nodiscard]] std::shared_ptr<const BottomLevelBvh> refit(const ShapeSet& shapes) const;

  /// The faces of one leaf. Spare places repeat the first.
  struct LeafFaces {
    std::array<IndexedTriangles::Corners, fan> corners;
    std::array<std::int32_t, fan> faces;
    int count;
  };

 private:
  /// The area of all of a tree's boxes, over two things that scale with the mesh. The first rises
  /// when faces grow long and span the mesh. The second rises when whole faces scatter, even if
  /// that makes the root grow too.
  struct Cost {
    double over_root = 0, over_faces = 0;

    static Cost of(const BottomLevelBvh& geometry, double face_area);
  };

  /// What a refit writes over.
  struct Storage {
    LargeArray<Leaf<Triangle>> leaves;
    bvh::Tree tree;
  };
  /// The storage of the last pose that was freed. An animation frees one for each that it makes,
  /// and new pages from the system would add a fifth to the time.
  struct Spare {
    std::mutex mutex;
    std::optional<Storage> storage;
  };

  /// The frame that a build would choose, or none if the pose does not fit one.
  [[nodiscard]] std::optional<LocalFrame> frame_for(const ShapeSet& pose) const;
  [[nodiscard]] Storage take_storage() const;
  /// When the last pointer to it goes, its storage becomes the spare.
  [[nodiscard]] std::shared_ptr<const BottomLevelBvh> lend(
      std::unique_ptr<BottomLevelBvh> geometry) const;

  std::shared_ptr<Spare> spare_ = std::make_shared<Spare>();
  bvh::Tree tree_;
  std::vector<LeafFaces> leaves_;
  LargeArray<Ref> places_;
  std::vector<std::int32_t> absent_faces_;  ///< They had no area, and so are in no leaf.
  /// Stands for a component, which can be too far from the anchor only if its largest face is.
  struct LargestFace {
    std::int32_t face;
    bool is_of_closed_component;
  };
  std::vector<LargestFace> largest_faces_;
  Cost built_cost_;
};

}  // namespace raylane
