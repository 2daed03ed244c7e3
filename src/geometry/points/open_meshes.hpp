/// Flipped and repeated faces across meshes.
///
/// Each mesh is oriented by itself, once, however often it is placed. But open meshes add up their
/// winding numbers, and an exporter may put the back of a sheet, or the other half of a shell, into
/// another mesh. So open meshes that have a vertex in common are *joined* into one, which is
/// oriented as a whole. If that changes the weight of any face, the joined mesh takes their place.
///
/// Joining copies faces, so it has two exceptions. A mesh that is placed more often than the budget
/// for merging allows is joined with just those that have the same matrix. And if the joined meshes
/// would have over `limits::primitives` faces in all, the largest of them are not made.
#pragma once

#include <map>
#include <optional>

#include "geometry/points/contacts.hpp"

namespace raylane {

/// The placements of open meshes, in their order. It orients each mesh if need be.
std::vector<Placement> open_placements(std::span<const Placement> placements);

class JoinedMeshes {
 public:
  /// `open` comes from `open_placements`. What `earlier` has joined is not joined again; it may be
  /// null. Uses the threads of the current oneTBB arena.
  JoinedMeshes(std::span<const Placement> open, const JoinedMeshes* earlier);

  /// What to sum the open layer over. It is empty if the given placements are right as they are.
  /// Otherwise it has as many: one that is a repeat, or part of an earlier one now, has no shapes.
  [[nodiscard]] const std::vector<Placement>& placements() const { return placements_; }

 private:
  Contacts contacts_;
  /// For each set of meshes that were joined, the mesh that takes their place if they need one.
  std::map<std::vector<Placement>, std::optional<Placement>, ByMeshAndMatrix> joined_;
  std::vector<Placement> placements_;
};

}  // namespace raylane
