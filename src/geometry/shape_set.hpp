/// What a world is made of: sets of shapes, each stored once and placed under any number of
/// matrices.
#pragma once

#include <atomic>
#include <functional>
#include <mutex>
#include <span>

#include "core/built_once.hpp"
#include "core/shapes.hpp"

namespace raylane {

struct BottomLevelBvh;
class Opacity;
struct Orientation;
struct Layout;

/// A triangle that has none is in no leaf.
inline bool has_area(const Triangle& t) {
  // Compared and not subtracted, the products cannot be fused into a difference that is not 0.
  const Vec3 ab = t.b - t.a, ac = t.c - t.a;
  return ab.y * ac.z != ab.z * ac.y || ab.z * ac.x != ab.x * ac.z || ab.x * ac.y != ab.y * ac.x;
}

/// Faces that share vertices. The vertices are kept as they were given, as floats or as doubles.
struct IndexedTriangles {
  using Corners = std::array<std::uint32_t, 3>;

  std::shared_ptr<const std::vector<Corners>> faces;
  std::shared_ptr<const std::vector<Vec3>> doubles{};  ///< Null if there are `floats`.
  std::shared_ptr<const std::vector<Vec3f>> floats{};
  /// A tree holds the faces that have an area, or with this just the others.
  bool only_faces_of_no_area = false;

  [[nodiscard]] std::size_t vertex_count() const {
    return doubles ? doubles->size() : floats->size();
  }
  [[nodiscard]] Vec3 vertex(std::size_t index) const {
    return doubles ? (*doubles)[index] : vector_of<double>((*floats)[index]);
  }
  [[nodiscard]] Triangle triangle(std::size_t face, const Affine& transform) const {
    const auto& [a, b, c] = (*faces)[face];
    return {transform(vertex(a)), transform(vertex(b)), transform(vertex(c))};
  }
};

/// Shapes that share nothing, such as spheres or the triangles of a `.rt` file. None is a Mesh.
struct LooseShapes {
  std::size_t count = 0;
  std::function<Shape(std::size_t)> at;

  static LooseShapes owning(std::vector<Shape> shapes);
};

/// The primitives of one mesh, in float64 and in its own coordinates. Any thread may use it. What
/// it derives from them is made on first use, as a mesh that is merged needs no tree of its own.
class ShapeSet {
 public:
  /// `opacity` is null if nothing can be seen through. `tree` is null unless the caller has one.
  explicit ShapeSet(IndexedTriangles triangles, std::shared_ptr<const Opacity> opacity = {},
                    std::shared_ptr<const BottomLevelBvh> tree = {});
  explicit ShapeSet(LooseShapes shapes, std::shared_ptr<const Opacity> opacity = {});

  [[nodiscard]] std::int32_t size() const { return size_; }
  /// Null for loose shapes.
  [[nodiscard]] const IndexedTriangles* triangles() const {
    return triangles_.faces ? &triangles_ : nullptr;
  }
  [[nodiscard]] const std::shared_ptr<const Opacity>& opacity() const { return opacity_; }

  /// One primitive under a transform. Only a triangle is right under every transform: a solid
  /// needs one that `keeps_angles`.
  [[nodiscard]] Shape shape(std::int32_t primitive, const Affine& transform = {}) const;

  /// Its own tree, in a frame that is fitted to it. Uses the threads of the current oneTBB arena.
  [[nodiscard]] const std::shared_ptr<const BottomLevelBvh>& tree() const;
  [[nodiscard]] bool has_tree() const { return has_tree_.load(std::memory_order_acquire); }

  /// The bounding box of the primitives, in their own coordinates. Planes are left out.
  [[nodiscard]] const Box& bounds() const;

  /// Whether each edge has an even number of faces, or the shapes are solids. Vertices within about
  /// a millionth of its `welding_size` count as one.
  [[nodiscard]] bool closed() const;

  // See geometry/components.hpp and geometry/chunks.hpp.
  BuiltOnce<double> bulk, smallest_primitive, tolerated_reach;
  BuiltOnce<Layout> layout;
  BuiltOnce<std::vector<std::shared_ptr<const BottomLevelBvh>>> chunk_trees;

  // For point queries: see geometry/points/.
  BuiltOnce<Orientation> orientation;
  BuiltOnce<std::shared_ptr<const ShapeSet>> faces_of_no_area;

 private:
  IndexedTriangles triangles_;
  LooseShapes loose_;
  std::int32_t size_;
  std::shared_ptr<const Opacity> opacity_;

  mutable std::once_flag tree_once_, bounds_once_, closed_once_;
  mutable std::shared_ptr<const BottomLevelBvh> tree_;
  mutable std::atomic<bool> has_tree_;
  mutable Box bounds_;
  mutable bool closed_ = false;
};

/// A set of shapes under a matrix: what the caller of a query::World knows as an instance.
struct Placement {
  std::shared_ptr<const ShapeSet> shapes;
  Affine to_world{};

  bool operator==(const Placement&) const = default;

  /// In their own coordinates. It does not keep the shapes alive.
  static Placement borrowing(const ShapeSet& shapes) {
    return {{std::shared_ptr<void>(), &shapes}};
  }
};

/// The placements that have these indices.
std::vector<Placement> picked(std::span<const Placement> placements,
                              std::span<const std::int32_t> indices);

/// Whether the transform only turns, mirrors, moves and scales evenly, so that a sphere stays one.
bool keeps_angles(const Affine& transform);

/// About a thousand of the placed primitives, or all of fewer, evenly spread through their order.
std::vector<Shape> sample_of(std::span<const Placement> placements);

}  // namespace raylane
