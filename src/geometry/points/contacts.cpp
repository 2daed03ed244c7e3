#include "geometry/points/contacts.hpp"

#include <map>
#include <set>

#include "geometry/points/topology.hpp"
#include "geometry/position_hash.hpp"

namespace raylane {
namespace {

/// At least the longest side of a placed mesh's box, and the same however it is turned.
double placed_size(const Placement& placement) {
  const auto& [x, y, z] = placement.to_world.rows;
  return length(placement.shapes->bounds().diagonal()) *
         std::sqrt(dot(x, x) + dot(y, y) + dot(z, z));
}

/// A few millionths of the largest mesh. It is rounded up by powers of two, so that it stays the
/// same while meshes move or deform.
double pitch_for(std::span<const Placement> placements, std::span<const std::int32_t> chosen) {
  double largest = 0;
  for (const std::int32_t index : chosen)
    largest = std::max(largest, placed_size(placements[index]));
  return std::isnormal(largest) ? std::ldexp(most_welding_share, std::ilogb(largest) + 1) : 1;
}

std::int64_t faces_of(std::span<const Placement> placements, std::span<const std::int32_t> chosen) {
  std::int64_t faces = 0;
  for (const std::int32_t index : chosen) faces += placements[index].shapes->size();
  return faces;
}

}  // namespace

/// The vertices of some placements, which are its *members*.
struct Contacts::Table {
  using Occupant = std::pair<std::uint64_t, std::int32_t>;  ///< A cell's hash, and a member.
  static constexpr std::int32_t absent = -1;

  Table(std::span<const Placement> placements, std::span<const std::int32_t> chosen, double step)
      : pitch(step), faces(faces_of(placements, chosen)) {
    for (std::int32_t member = 0; member < std::ssize(chosen); ++member) {
      members.emplace(placements[chosen[member]], member);
      add_vertices(placements[chosen[member]], member);
    }
    std::ranges::sort(occupants);
    occupants.erase(std::ranges::unique(occupants).begin(), occupants.end());
    occupants.shrink_to_fit();

    std::vector<std::int32_t> in_cell;
    for (std::size_t i = 0; i < occupants.size(); ++i) {
      in_cell.push_back(occupants[i].second);
      if (i + 1 < occupants.size() && occupants[i + 1].first == occupants[i].first) continue;
      if (in_cell.size() > 1) meetings.insert(in_cell);
      in_cell.clear();
    }
  }

  void add_vertices(const Placement& placement, std::int32_t member) {
    const IndexedTriangles& mesh = *placement.shapes->triangles();
    std::vector<bool> is_added(mesh.vertex_count());
    for (const auto& corners : *mesh.faces) {
      for (const std::uint32_t corner : corners) {
        if (is_added[corner]) continue;
        is_added[corner] = true;
        const auto [x, y, z] = placement.to_world(mesh.vertex(corner)) * (1 / pitch);
        occupants.emplace_back(hash_of({std::rint(x), std::rint(y), std::rint(z)}), member);
      }
    }
  }

  /// `elements` has the element of `sets` for each member, or `absent`.
  void connect_members(std::span<const std::int32_t> elements, SignedSets& sets) const {
    for (const std::vector<std::int32_t>& meeting : meetings) {
      std::int32_t first = absent;
      for (const std::int32_t member : meeting) {
        if (first == absent) first = elements[member];
        if (elements[member] != absent) sets.join(first, elements[member]);
      }
    }
  }

  /// The element of any member that has a vertex in the cell, or `absent`.
  [[nodiscard]] std::int32_t element_in(std::uint64_t cell,
                                        std::span<const std::int32_t> elements) const {
    for (const Occupant& each : std::ranges::equal_range(occupants, cell, {}, &Occupant::first)) {
      if (elements[each.second] != absent) return elements[each.second];
    }
    return absent;
  }

  double pitch;
  std::int64_t faces;
  std::map<Placement, std::int32_t, ByMeshAndMatrix> members;
  std::vector<Occupant> occupants;               ///< Sorted.
  std::set<std::vector<std::int32_t>> meetings;  ///< Each set of members that share some cell.
};

void Contacts::connect(std::span<const Placement> placements, std::span<const std::int32_t> chosen,
                       SignedSets& sets) {
  if (chosen.size() < 2) return;
  const double pitch = pitch_for(placements, chosen);
  std::vector<std::int32_t> elements, moved;
  if (table_) {
    elements.assign(table_->members.size(), Table::absent);
    for (const std::int32_t index : chosen) {
      const auto found = table_->members.find(placements[index]);
      if (found == table_->members.end()) {
        moved.push_back(index);
      } else {
        elements[found->second] = index;
      }
    }
    faces_looked_up_ += faces_of(placements, moved);
  }
  if (!table_ || table_->pitch != pitch || faces_looked_up_ >= table_->faces) {
    table_ = std::make_shared<const Table>(placements, chosen, pitch);
    faces_looked_up_ = 0;
    table_->connect_members(chosen, sets);
    return;
  }

  const Table of_moved(placements, moved, pitch);
  table_->connect_members(elements, sets);
  of_moved.connect_members(moved, sets);
  for (const auto& [cell, member] : of_moved.occupants) {
    const std::int32_t other = table_->element_in(cell, elements);
    if (other != Table::absent) sets.join(moved[member], other);
  }
}

}  // namespace raylane
