#include "geometry/points/open_meshes.hpp"

#include <set>
#include <utility>

#include "geometry/distortion.hpp"
#include "geometry/merging.hpp"
#include "geometry/points/orientation.hpp"
#include "geometry/points/topology.hpp"

namespace raylane {
namespace {

/// The indices of the placements that do not repeat an earlier one.
std::vector<std::int32_t> distinct_among(std::span<const Placement> open) {
  std::set<Placement, ByMeshAndMatrix> seen;
  std::vector<std::int32_t> distinct;
  for (std::int32_t i = 0; i < std::ssize(open); ++i) {
    if (seen.insert(open[i]).second) distinct.push_back(i);
  }
  return distinct;
}

/// Two or more placements to join.
struct Group {
  std::vector<std::int32_t> indices;  ///< In rising order.
  std::vector<Placement> meshes;
  /// If they all have one matrix, it is here and not in `meshes`. They are then joined in their own
  /// coordinates, which serves wherever they are.
  Affine common{};

  Group(std::span<const Placement> open, std::vector<std::int32_t> members)
      : indices(std::move(members)), meshes(picked(open, indices)) {
    if (std::ranges::count(meshes, meshes[0].to_world, &Placement::to_world) < std::ssize(meshes))
      return;
    common = meshes[0].to_world;
    for (Placement& mesh : meshes) mesh.to_world = {};
  }
};

std::int64_t face_count(std::span<const Placement> meshes) {
  std::int64_t faces = 0;
  for (const Placement& mesh : meshes) faces += mesh.shapes->size();
  return faces;
}

/// A mesh that is placed too often to be copied, such as a tree of a forest, is joined only with
/// those that have the very same matrix. They are the meshes of one model, and all placements of
/// that model can share the result.
std::vector<Group> groups_among(std::span<const Placement> open,
                                const std::vector<std::int32_t>& distinct, Contacts& contacts) {
  std::vector<std::int32_t> affordable = distinct;
  keep_within_budget(open, affordable, Thresholds{});  // No tuning may change an answer.
  SignedSets sets(open.size());
  contacts.connect(open, affordable, sets);

  std::map<Matrix, std::int32_t> model_with_matrix;
  for (const std::int32_t i : distinct) {
    if (!std::ranges::binary_search(affordable, i))
      model_with_matrix.try_emplace(open[i].to_world.matrix(), i);
  }
  for (const std::int32_t i : distinct) {
    const auto model = model_with_matrix.find(open[i].to_world.matrix());
    if (model != model_with_matrix.end()) sets.join(i, model->second);
  }

  std::vector<std::vector<std::int32_t>> lists(open.size());
  for (const std::int32_t i : distinct) lists[sets.find(i).root].push_back(i);
  std::vector<Group> groups;
  for (std::vector<std::int32_t>& list : lists) {
    if (list.size() > 1) groups.emplace_back(open, std::move(list));
  }
  return groups;
}

/// Drops the largest groups until the rest are within the limit. Groups of one size stay or go
/// together, so that their order does not matter.
void keep_within_limit(std::vector<Group>& groups) {
  std::set<std::vector<Placement>, ByMeshAndMatrix> seen;
  std::map<std::int64_t, std::int64_t> total_by_size;
  for (const Group& group : groups) {
    if (seen.insert(group.meshes).second)
      total_by_size[face_count(group.meshes)] += face_count(group.meshes);
  }
  std::int64_t room = limits::primitives, most_faces = 0;
  for (const auto& [size, total] : total_by_size) {
    room -= total;
    if (room >= 0) most_faces = size;
  }
  std::erase_if(groups, [&](const Group& group) { return face_count(group.meshes) > most_faces; });
}

/// The faces of several meshes in their order, under their matrices and relative to an origin. Each
/// mesh is welded as it is when alone.
class Concatenation {
 public:
  Concatenation(std::span<const Placement> meshes, const Vec3& origin) {
    for (const auto& [shapes, to_world] : meshes)
      add(*shapes, {to_world.rows, to_world.shift - origin});
  }

  [[nodiscard]] IndexedTriangles triangles() const { return {faces_, vertices_}; }

  /// Welds the meshes to each other, on the grid that suits the `whole`. Where that would make one
  /// of two vertices that a mesh keeps apart, the finest of their own grids decides.
  [[nodiscard]] Welds welds(const ShapeSet& whole) const {
    Welds welded = weld(whole, welding_pitch(whole));
    // A cell is known by the first vertex in it. Those of one mesh follow each other.
    std::vector<std::int32_t> last_mesh_in(welded.size(), -1);
    std::vector<bool> is_crowded(welded.size());
    bool any_crowded = false;
    for (std::size_t vertex = 0; vertex < welded.size(); ++vertex) {
      if (std::exchange(last_mesh_in[welded[vertex]], mesh_of_[vertex]) == mesh_of_[vertex])
        is_crowded[welded[vertex]] = any_crowded = true;
    }
    if (!any_crowded) return welded;
    const Welds fine = weld(whole, finest_pitch_);
    for (std::size_t vertex = 0; vertex < welded.size(); ++vertex) {
      if (is_crowded[welded[vertex]]) welded[vertex] = fine[vertex];
    }
    return welded;
  }

 private:
  void add(const ShapeSet& shapes, const Affine& placing) {
    const IndexedTriangles& mesh = *shapes.triangles();
    const double pitch = welding_pitch(shapes);
    const Welds own = weld(shapes, pitch);
    finest_pitch_ = std::min(finest_pitch_, pitch * largest_element(placing.rows));

    const bool is_mirrored = normalised(placing).determinant() < 0;
    constexpr std::uint32_t unused = std::numeric_limits<std::uint32_t>::max();
    std::vector<std::uint32_t> new_index(mesh.vertex_count(), unused);
    for (IndexedTriangles::Corners corners : *mesh.faces) {
      for (std::uint32_t& corner : corners) {
        const std::uint32_t vertex = own[corner];
        if (new_index[vertex] == unused) {
          new_index[vertex] = std::uint32_t(vertices_->size());
          vertices_->push_back(placing(mesh.vertex(vertex)));
        }
        corner = new_index[vertex];
      }
      if (is_mirrored) std::swap(corners[1], corners[2]);  // The outside stays outside.
      faces_->push_back(corners);
    }
    mesh_of_.resize(vertices_->size(), mesh_count_++);
  }

  using Faces = std::vector<IndexedTriangles::Corners>;
  std::shared_ptr<Faces> faces_ = std::make_shared<Faces>();
  std::shared_ptr<std::vector<Vec3>> vertices_ = std::make_shared<std::vector<Vec3>>();
  std::vector<std::int32_t> mesh_of_;  ///< For each vertex.
  std::int32_t mesh_count_ = 0;
  double finest_pitch_ = Box::far;
};

/// Nothing if each face keeps the weight that it has in its own mesh.
std::optional<Placement> join(std::span<const Placement> meshes) {
  const Vec3 origin = meshes[0].to_world.shift;
  const Concatenation all(meshes, origin);
  const auto joined = std::make_shared<const ShapeSet>(all.triangles());
  Orientation together = orient(*joined, all.welds(*joined));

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

JoinedMeshes::JoinedMeshes(std::span<const Placement> open, const JoinedMeshes* earlier)
    : contacts_(earlier ? earlier->contacts_ : Contacts{}) {
  const std::vector<std::int32_t> distinct = distinct_among(open);
  std::vector<Group> groups = groups_among(open, distinct, contacts_);
  keep_within_limit(groups);

  static const auto nothing = std::make_shared<const ShapeSet>(LooseShapes{});
  placements_.assign(open.size(), {nothing});
  for (const std::int32_t index : distinct) placements_[index] = open[index];
  for (const auto& [indices, meshes, common] : groups) {
    const auto [entry, is_new] = joined_.try_emplace(meshes);
    std::optional<Placement>& joined = entry->second;
    if (is_new) {
      const bool is_known = earlier != nullptr && earlier->joined_.contains(meshes);
      joined = is_known ? earlier->joined_.at(meshes) : join(meshes);
    }
    if (!joined) continue;
    for (const std::int32_t index : indices) placements_[index] = {nothing};
    placements_[indices[0]] = {joined->shapes, common * joined->to_world};
  }
  if (std::ranges::equal(placements_, open)) placements_ = std::vector<Placement>();
}

}  // namespace raylane
