#include "geometry/points/topology.hpp"

#include <bit>
#include <numeric>
#include <utility>

#include "geometry/chunks.hpp"

namespace raylane {

double welding_pitch(const ShapeSet& shapes) {
  const IndexedTriangles& mesh = *shapes.triangles();
  // Faces that are smaller still by 2⁻²⁰ may collapse.
  const double size = welding_size(shapes), least_extent = most_welding_share * 0x1p-20 * size;
  double pitch = most_welding_share * size;
  for (const auto& [a, b, c] : *mesh.faces) {
    const double extent = std::max(largest_component(mesh.vertex(b) - mesh.vertex(a)),
                                   largest_component(mesh.vertex(c) - mesh.vertex(a)));
    while (extent > least_extent && pitch > extent / 2) pitch /= 2;
  }
  return pitch;
}

Welds weld(const ShapeSet& shapes, double pitch) {
  const IndexedTriangles& mesh = *shapes.triangles();
  constexpr std::uint32_t none = std::numeric_limits<std::uint32_t>::max();
  Welds welded(mesh.vertex_count(), none);
  std::size_t used = 0;
  for (const auto& corners : *mesh.faces) {
    for (const std::uint32_t corner : corners) {
      if (std::exchange(welded[corner], corner) == none) ++used;
    }
  }
  const Box& bounds = shapes.bounds();
  // A cell's coordinates must fit 64 bits.
  const double cells_per_unit = 1 / std::max(pitch, 0x1p-62 * largest_component(bounds.diagonal()));
  if (!std::isnormal(cells_per_unit)) return welded;
  const auto cell_of = [&](std::uint32_t vertex) {
    const Vec3 cell = (mesh.vertex(vertex) - bounds.low) * cells_per_unit + Vec3{0.5, 0.5, 0.5};
    return std::array{std::int64_t(cell.x), std::int64_t(cell.y), std::int64_t(cell.z)};
  };

  // A hash table with linear probing, at most half full.
  std::vector<std::uint32_t> table(std::bit_ceil(2 * used), none);
  for (std::uint32_t& vertex : welded) {
    if (vertex == none) continue;
    const auto cell = cell_of(vertex);
    std::uint64_t hash = 0;
    for (const std::uint64_t part : cell) hash = (std::rotl(hash, 29) ^ part) * 0x9e3779b97f4a7c15;
    std::size_t slot = hash >> 32 & (table.size() - 1);
    while (table[slot] != none && cell_of(table[slot]) != cell) slot = (slot + 1) % table.size();
    if (table[slot] == none) table[slot] = vertex;
    vertex = table[slot];
  }
  return welded;
}

namespace {

/// The records that `list(add)` passes to `add`, sorted by their vertex `low` and then by `key`. It
/// is a counting sort by vertex, which leaves only a handful to compare for each.
template <class Record, class List, class Key>
std::vector<Record> sorted_by_vertex(std::size_t vertex_count, const List& list, const Key& key) {
  std::vector<std::uint32_t> next(vertex_count + 1);
  list([&](const Record& record) { ++next[record.low]; });
  std::exclusive_scan(next.begin(), next.end(), next.begin(), std::uint32_t{0});
  std::vector<Record> records(next.back());
  list([&](const Record& record) { records[next[record.low]++] = record; });
  for (std::uint32_t begin = 0; const std::uint32_t end : next)
    std::ranges::sort(records.begin() + std::exchange(begin, end), records.begin() + end, {}, key);
  return records;
}

struct SortedCorners {
  std::uint32_t low, middle, high;
  std::uint32_t face : 31;
  std::uint32_t rises : 1;  ///< Whether the face winds from `low` to `middle`.
};

}  // namespace

Topology::Topology(const IndexedTriangles& mesh, const Welds& welded) : copies(mesh.faces->size()) {
  const auto corners_of = [&](std::uint32_t face) {
    const auto& [a, b, c] = (*mesh.faces)[face];
    return std::array{welded[a], welded[b], welded[c]};
  };

  const auto list_faces = [&](const auto& add) {
    for (std::uint32_t face = 0; face < copies.size(); ++face) {
      std::array corners = corners_of(face);
      std::ranges::rotate(corners, std::ranges::min_element(corners));
      const auto [a, b, c] = corners;
      if (a != b && b != c && c != a) add({a, std::min(b, c), std::max(b, c), face, b < c});
    }
  };
  const auto by_corners = [](const SortedCorners& f) {
    return std::tuple(f.middle, f.high, std::uint32_t{f.face});
  };
  const SortedCorners* first = nullptr;
  for (const SortedCorners& each :
       sorted_by_vertex<SortedCorners>(welded.size(), list_faces, by_corners)) {
    if (!first || each.low != first->low || each.middle != first->middle ||
        each.high != first->high)
      first = &each;
    copies[first->face].count += 1;
    copies[first->face].net += each.rises == first->rises ? 1 : -1;
  }

  const auto list_half_edges = [&](const auto& add) {
    for (std::uint32_t face = 0; face < copies.size(); ++face) {
      if (copies[face].count == 0) continue;
      const std::array corners = corners_of(face);
      for (int side = 0; side < 3; ++side) {
        const std::uint32_t from = corners[side], to = corners[(side + 1) % 3];
        add({std::min(from, to), std::max(from, to), face, from < to});
      }
    }
  };
  half_edges = sorted_by_vertex<HalfEdge>(welded.size(), list_half_edges, [](const HalfEdge& e) {
    return std::uint64_t{e.high} << 32 | e.face;
  });
}

}  // namespace raylane
