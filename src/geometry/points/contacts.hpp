/// Which placed meshes have a vertex in common.
///
/// Vertices are sorted by their cells in a grid. That table is kept, so a later world only looks up
/// the vertices of the placements that are not in it.
#pragma once

#include "geometry/shape_set.hpp"
#include "geometry/signed_sets.hpp"

namespace raylane {

/// An order in which equal placements follow each other. It differs from one run to the next.
struct ByMeshAndMatrix {
  static auto key(const Placement& each) {
    return std::pair(reinterpret_cast<std::uintptr_t>(each.shapes.get()), each.to_world.matrix());
  }
  bool operator()(const Placement& a, const Placement& b) const { return key(a) < key(b); }
  bool operator()(const std::vector<Placement>& a, const std::vector<Placement>& b) const {
    return std::ranges::lexicographical_compare(a, b, *this);
  }
};

/// A copy shares the table, and may be used on another thread.
class Contacts {
 public:
  /// Joins the sets of those `chosen` placements that have a vertex in one cell. They are
  /// triangles, and no two are equal. The result does not depend on earlier calls.
  void connect(std::span<const Placement> placements, std::span<const std::int32_t> chosen,
               SignedSets& sets);

 private:
  struct Table;
  std::shared_ptr<const Table> table_;
  /// The faces of all that has been looked up in the table. Once they outnumber its own, it is made
  /// anew, which at most doubles the work.
  std::int64_t faces_looked_up_ = 0;
};

}  // namespace raylane
