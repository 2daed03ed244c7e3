/// How the faces of a mesh hang together, by the positions of their corners and not by their
/// indices.
#pragma once

#include "geometry/shape_set.hpp"
#include "geometry/signed_sets.hpp"

namespace raylane {

/// The pitch of the grid that welds vertices is at most this share of the `welding_size`. It is the
/// golden ratio times 2⁻²¹, or 7.7 × 10⁻⁷. Being irrational, it keeps vertices with round
/// coordinates off the borders of cells.
inline constexpr double most_welding_share = 0x1.9e3779p-21;

/// The pitch of the grid for a mesh of triangles. It is about a millionth of its `welding_size`, as
/// for `ShapeSet::closed`, but less where a whole face would then fall into one cell.
double welding_pitch(const ShapeSet& shapes);

/// For each vertex that a face uses, the first one that lies in the same cell of a grid.
using Welds = std::vector<std::uint32_t>;
Welds weld(const ShapeSet& shapes, double pitch);

struct Topology {
  Topology(const IndexedTriangles& mesh, const Welds& welded);

  /// The faces that have the same three corners. The first of them stands for all.
  struct Copies {
    std::int32_t count = 0;  ///< 0 for a later copy, and for a face with two corners in one place.
    std::int32_t net = 0;    ///< Those that wind as the first does, less those that do not.
  };
  std::vector<Copies> copies;  ///< For each face.

  /// One side of a face that is the first of its copies.
  struct HalfEdge {
    std::uint32_t low, high;  ///< Its ends.
    std::uint32_t face : 31;
    std::uint32_t rises : 1;  ///< Whether the face runs along it from `low` to `high`.

    [[nodiscard]] int direction() const { return rises != 0 ? 1 : -1; }
  };
  std::vector<HalfEdge> half_edges;  ///< Those of one edge follow each other.

  /// Calls `visit(half_edges)` for each edge.
  template <class Visit>
  void for_each_edge(const Visit& visit) const {
    for (auto begin = half_edges.begin(), end = begin; begin != half_edges.end(); begin = end) {
      while (end != half_edges.end() && end->low == begin->low && end->high == begin->high) ++end;
      visit(std::span(begin, end));
    }
  }
};

}  // namespace raylane
