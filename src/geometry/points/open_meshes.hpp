/// Flipped and repeated faces across meshes.
///
/// Each mesh is oriented by itself, once, however often it is placed. But open meshes add up their
/// winding numbers, and an exporter may put the back of a sheet, or the other half of a shell, into
/// another mesh. So open meshes that have a vertex in common are *joined* into one, which is
/// oriented as a whole. If that changes the weight of any face, the joined mesh takes their place.
#pragma once

#include <map>
#include <optional>

#include "geometry/shape_set.hpp"

namespace raylane {

/// The placements of open meshes, in their order. It orients each mesh if need be.
std::vector<Placement> open_placements(std::span<const Placement> placements);

class JoinedMeshes {
 public:
  /// `open` comes from `open_placements`. What `earlier` has joined is not joined again; it may be
  /// null. Uses the threads of the current oneTBB arena.
  JoinedMeshes(std::span<const Placement> open, const JoinedMeshes* earlier);

  /// What to sum the open layer over. It is empty if the given placements are right as they are.
  [[nodiscard]] const std::vector<Placement>& placements() const { return placements_; }

 private:
  /// The mesh that takes the place of these, if they need one.
  std::optional<Placement> replacement_for(std::vector<Placement> meshes,
                                           const JoinedMeshes* earlier);

  struct ByMeshAndMatrix {
    bool operator()(const std::vector<Placement>& a, const std::vector<Placement>& b) const;
  };
  std::map<std::vector<Placement>, std::optional<Placement>, ByMeshAndMatrix> joined_;
  std::int64_t joined_faces_ = 0;
  std::vector<Placement> placements_;
};

}  // namespace raylane
