/// The top level of the two-level BVH: a tree over instances, each of which is a bottom-level tree
/// under a transform. It is all that rays can hit.
///
/// The caller's placements are not the same as these instances. A placement that stands alone is an
/// instance of its mesh's own tree. Placements that have been merged share one instance, and one
/// whose mesh is divided into chunks has an instance for each. So the kernels know a hit by its
/// instance and primitive, and `face_of` gives the caller's numbers.
#pragma once

#include <memory>

#include "geometry/bottom_level.hpp"
#include "raylane/query.hpp"

namespace raylane {

struct Metric;
struct TopLevelMultipoles;

enum class Precision {
  of_each_mesh,  ///< For queries, whose rays may start anywhere.
  of_the_whole,  ///< For pictures, in which a small thing far from the rest is also small to see.
};

/// Placements whose shapes have been copied into one tree. They are its *members*.
struct MergedGroup {
  std::shared_ptr<const BottomLevelBvh> bvh;
  std::vector<std::int32_t> placements;  ///< One for each member of the tree, in rising order.
  /// The members' matrices when they were copied, and how all have moved together since.
  std::shared_ptr<const std::vector<Affine>> copied_under;
  Affine motion{};
};

struct Instance {
  /// A point p of the top level is `rows` × (p − `pivot`) in the bottom level. Subtracting first
  /// lets a small thing keep its digits in a wide world.
  Vector3<Vec3> rows;
  Vec3 pivot;
  const BottomLevelBvh* bvh;
  std::int32_t first_member;  ///< In TopLevelBvh::members.

  [[nodiscard, gnu::always_inline]] Vec3 to_bottom_level(const Vec3& point) const {
    return rows * (point - pivot);
  }
};

struct TopLevelBvh {
  using Placements = std::shared_ptr<const std::vector<Placement>>;

  /// Each placement that is in none of `merged` becomes an instance of its own. Rays are given in
  /// `fixed_frame`, or else in one that this chooses. Meshes are divided into chunks only for
  /// Precision::of_each_mesh. Uses the threads of the current oneTBB arena.
  TopLevelBvh(Placements placed, std::vector<MergedGroup> merged,
              const std::optional<LocalFrame>& fixed_frame = {},
              Precision precision = Precision::of_the_whole);

  Placements placements;
  std::vector<MergedGroup> groups;
  LocalFrame frame;
  Box bounds;  ///< Of all that has bounds, in `frame`.
  BoundingSphere sphere;
  /// Whether some instance is so small beside the whole that a direction in float32 could not be
  /// aimed at it precisely.
  bool is_wide = false;
  bool has_flattened_solids = false;

  /// The first is the main one, such as a room or a terrain, if there is such. Instances of one
  /// bottom-level tree follow each other.
  std::vector<Instance> instances;
  /// Whether the first instance has the top level's own coordinates, so rays need no transform.
  bool first_is_in_place = false;
  /// The number of instances, at the front of the list, that are not in `tree`. Every ray enters
  /// them.
  std::int32_t outside_count = 0;
  bvh::Tree tree;  ///< Each leaf is the index of an instance.

  std::vector<std::int32_t> members;  ///< The placements of each instance, one after another.

  /// Where a placement's primitives are. If it has chunks, this is about one of them.
  struct Location {
    std::int32_t instance = no_hit;  ///< Stays so if there is nothing to hit.
    std::int32_t first_primitive = 0;
  };
  std::vector<Location> locations;

  /// Placements whose matrix is not finite, or that float32 cannot hold beside the rest.
  std::vector<std::int32_t> left_out;

  /// The float64 triangle test rounds corners to multiples of this, in `frame`. Corners of two
  /// instances that coincide on paper may differ by a few float64 roundings. They then become one
  /// point, unless they fall on either side of the middle between two multiples.
  double corner_grid = 0;

  // For point queries: see geometry/points/.
  BuiltOnce<std::vector<Metric>> metrics;
  BuiltOnce<TopLevelMultipoles> multipoles;
  BuiltOnce<std::shared_ptr<const TopLevelBvh>> faces_of_no_area;

  /// Whether the whole world is one bottom-level tree, which rays enter with no transform.
  [[nodiscard, gnu::always_inline]] bool is_one_tree() const {
    return first_is_in_place && instances.size() == 1;
  }

  /// The caller's numbers of a hit: its placement, and its face within that.
  [[nodiscard, gnu::always_inline]] query::Face face_of(std::int32_t instance,
                                                        std::int32_t primitive) const {
    const Instance& of = instances[instance];
    const int member = of.bvh->members.of(primitive);
    return {members[of.first_member + member], primitive - of.bvh->members.first_primitive(member)};
  }

  /// The reverse: the number of a face within `instance`, or `no_hit` if it is not there.
  [[nodiscard]] std::int32_t primitive_in(std::int32_t instance, query::Face face) const;

  /// From the world's coordinates in which an instance's tree was built to those that it has now.
  [[nodiscard]] Affine motion_of(const Instance& instance) const;
};

}  // namespace raylane
