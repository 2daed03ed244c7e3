#include "geometry/points/open_meshes.hpp"

#include <numeric>

#include "geometry/distortion.hpp"
#include "geometry/merging.hpp"
#include "geometry/points/orientation.hpp"
#include "geometry/points/topology.hpp"

namespace raylane {
namespace {

/// Joins the sets of those `chosen` placements that have a vertex in one cell of a grid. The grid
/// is at least as coarse as that by which a Topology welds vertices.
void connect_by_vertices(std::span<const Placement> open, std::span<const std::int32_t> chosen,
                         SignedSets& sets) {
  if (chosen.size() < 2) return;
  // The largest mesh, such as a terrain, only looks up those of its vertices that are near others.
  const std::int32_t largest =
      std::ranges::max(chosen, {}, [&](std::int32_t i) { return open[i].shapes->size(); });
  const auto box_of = [&](std::int32_t i) { return open[i].to_world(open[i].shapes->bounds()); };
  Box others;
  for (const std::int32_t i : chosen) {
    if (i != largest) others.grow(box_of(i));
  }
  const Box whole = box_of(largest).grow(others);
  const double pitch = most_welding_share * largest_component(whole.diagonal());
  if (!std::isnormal(pitch)) return;

  const auto for_each_cell = [&](std::int32_t i, const auto& visit) {
    const IndexedTriangles& mesh = *open[i].shapes->triangles();
    for (std::size_t vertex = 0; vertex < mesh.vertex_count(); ++vertex) {
      // A vertex that no face uses may be anywhere, or not finite.
      const Vec3 position = open[i].to_world(mesh.vertex(vertex));
      if (others.gap_to(position) > pitch || !is_finite(position)) continue;
      // Each coordinate is above 0 and below 2²¹.
      const Vec3 cell = (position - whole.low) * (1 / pitch) + Vec3{1.5, 1.5, 1.5};
      visit(std::uint64_t(cell.x) | std::uint64_t(cell.y) << 21 | std::uint64_t(cell.z) << 42);
    }
  };
  using Occupant = std::pair<std::uint64_t, std::int32_t>;  // A cell and a placement.
  std::vector<Occupant> occupants;
  for (const std::int32_t i : chosen) {
    if (i != largest) for_each_cell(i, [&](std::uint64_t at) { occupants.emplace_back(at, i); });
  }
  std::ranges::sort(occupants);
  for (std::size_t i = 1; i < occupants.size(); ++i) {
    if (occupants[i].first == occupants[i - 1].first)
      sets.join(occupants[i].second, occupants[i - 1].second);
  }
  for_each_cell(largest, [&](std::uint64_t at) {
    const auto found = std::ranges::lower_bound(occupants, at, {}, &Occupant::first);
    if (found != occupants.end() && found->first == at) sets.join(largest, found->second);
  });
}

/// The placements to join, as lists of indices in rising order. Each placement is in one list.
///
/// A mesh that is placed too often to be copied, such as a tree of a forest, is joined only with
/// those that have the very same matrix. They are the meshes of one model, and all placements of
/// that model can share the result.
std::vector<std::vector<std::int32_t>> connected_placements(std::span<const Placement> open) {
  std::vector<std::int32_t> affordable(open.size());
  std::iota(affordable.begin(), affordable.end(), 0);
  keep_within_budget(open, affordable, Thresholds{});  // No tuning may change an answer.

  SignedSets sets(open.size());
  std::map<Matrix, std::int32_t> first_with_matrix;
  for (std::int32_t i = 0; i < std::ssize(open); ++i) {
    if (!std::ranges::binary_search(affordable, i))
      sets.join(i, first_with_matrix.try_emplace(open[i].to_world.matrix(), i).first->second);
  }
  std::erase_if(affordable, [&](std::int32_t i) {
    const auto found = first_with_matrix.find(open[i].to_world.matrix());
    if (found != first_with_matrix.end()) sets.join(i, found->second);
    return found != first_with_matrix.end();
  });
  connect_by_vertices(open, affordable, sets);

  std::vector<std::vector<std::int32_t>> lists(open.size());
  for (std::int32_t i = 0; i < std::ssize(open); ++i) lists[sets.find(i).root].push_back(i);
  std::erase_if(lists, [](const auto& list) { return list.empty(); });
  return lists;
}

/// The faces of all the meshes, in their order, under their matrices and relative to `origin`.
IndexedTriangles concatenated(std::span<const Placement> meshes, const Vec3& origin) {
  const auto faces = std::make_shared<std::vector<IndexedTriangles::Corners>>();
  const auto vertices = std::make_shared<std::vector<Vec3>>();
  for (const auto& [shapes, to_world] : meshes) {
    const IndexedTriangles& mesh = *shapes->triangles();
    const Affine placing{to_world.rows, to_world.shift - origin};
    const bool is_mirrored = normalised(to_world).determinant() < 0;
    constexpr std::uint32_t unused = std::numeric_limits<std::uint32_t>::max();
    std::vector<std::uint32_t> new_index(mesh.vertex_count(), unused);
    for (IndexedTriangles::Corners corners : *mesh.faces) {
      for (std::uint32_t& corner : corners) {
        if (new_index[corner] == unused) {
          new_index[corner] = std::uint32_t(vertices->size());
          vertices->push_back(placing(mesh.vertex(corner)));
        }
        corner = new_index[corner];
      }
      if (is_mirrored) std::swap(corners[1], corners[2]);  // The outside stays outside.
      faces->push_back(corners);
    }
  }
  return {faces, vertices};
}

/// Nothing if each face keeps the weight that it has in its own mesh.
std::optional<Placement> join(std::span<const Placement> meshes) {
  const Vec3 origin = meshes[0].to_world.shift;
  const auto joined = std::make_shared<const ShapeSet>(concatenated(meshes, origin));
  Orientation together = orient(*joined);

  bool differs = false;
  auto face = together.faces.begin();
  for (const Placement& mesh : meshes) {
    for (const Orientation::Face& alone : orientation_of(*mesh.shapes).faces)
      differs |= (face++)->weight != alone.weight;
  }
  if (!differs) return {};

  // Even if they are closed together, other open meshes may be their cavities.
  for (Orientation::Face& each : together.faces) each.layer = Layer::open;
  together.is_closed = false;
  joined->orientation.get([&] { return std::move(together); });
  return Placement{joined, {.shift = origin}};
}

}  // namespace

std::vector<Placement> open_placements(std::span<const Placement> placements) {
  std::vector<Placement> open;
  std::ranges::copy_if(placements, std::back_inserter(open), [](const Placement& each) {
    return each.shapes->triangles() && distortion_of(each.to_world) != Distortion::vanished &&
           !orientation_of(*each.shapes).is_closed;
  });
  return open;
}

JoinedMeshes::JoinedMeshes(std::span<const Placement> open, const JoinedMeshes* earlier) {
  bool any_replaced = false;
  for (const std::vector<std::int32_t>& indices : connected_placements(open)) {
    const std::vector<Placement> meshes = picked(open, indices);
    if (const std::optional<Placement> replacement = replacement_for(meshes, earlier)) {
      placements_.push_back(*replacement);
      any_replaced = true;
    } else {
      placements_.insert(placements_.end(), meshes.begin(), meshes.end());
    }
  }
  if (!any_replaced) placements_ = {};
}

std::optional<Placement> JoinedMeshes::replacement_for(std::vector<Placement> meshes,
                                                       const JoinedMeshes* earlier) {
  if (meshes.size() < 2) return {};
  // Meshes under one matrix are joined in their own coordinates, which serves wherever they are.
  Affine common{};
  if (std::ranges::count(meshes, meshes[0].to_world, &Placement::to_world) == std::ssize(meshes)) {
    common = meshes[0].to_world;
    for (Placement& mesh : meshes) mesh.to_world = {};
  }

  auto found = joined_.find(meshes);
  if (found == joined_.end()) {
    std::int64_t faces = 0;
    for (const Placement& mesh : meshes) faces += mesh.shapes->size();
    if (joined_faces_ + faces > limits::primitives) return {};
    joined_faces_ += faces;
    const bool is_known = earlier != nullptr && earlier->joined_.contains(meshes);
    found = joined_.emplace(meshes, is_known ? earlier->joined_.at(meshes) : join(meshes)).first;
  }
  if (!found->second) return {};
  return Placement{found->second->shapes, common * found->second->to_world};
}

bool JoinedMeshes::ByMeshAndMatrix::operator()(const std::vector<Placement>& a,
                                               const std::vector<Placement>& b) const {
  const auto key = [](const Placement& each) {
    return std::pair(reinterpret_cast<std::uintptr_t>(each.shapes.get()), each.to_world.matrix());
  };
  return std::ranges::lexicographical_compare(a, b, {}, key, key);
}

}  // namespace raylane
