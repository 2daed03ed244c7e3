#include "geometry/components.hpp"

#include <bit>

#include "geometry/position_hash.hpp"
#include "geometry/signed_sets.hpp"

namespace raylane {
namespace {

constexpr std::int32_t none = Components::none;

/// Finds vertices by their position. It is a hash table with linear probing, at most half full.
class VertexTable {
 public:
  VertexTable(const IndexedTriangles& mesh, std::size_t most_vertices)
      : mesh_(mesh), slots_(std::bit_ceil(std::max(2 * most_vertices, least_slots))) {}

  struct Slot {
    std::uint32_t vertex = 0;
    std::int32_t candidate = none;  ///< The first that has a corner there. `none` if it is free.
  };

  /// The slot of a vertex's position, or the free one in which that belongs.
  Slot& slot_of(std::uint32_t vertex) {
    const Vec3 position = mesh_.vertex(vertex);
    const std::size_t mask = slots_.size() - 1;
    std::size_t at = hash_of(position) & mask;
    while (slots_[at].candidate != none && mesh_.vertex(slots_[at].vertex) != position)
      at = (at + 1) & mask;
    return slots_[at];
  }

 private:
  /// A table for few vertices stays nearly empty, so the search for any other ends at once.
  static constexpr std::size_t least_slots = 1024;

  const IndexedTriangles& mesh_;
  std::vector<Slot> slots_;
};

/// Joins the elements of `sets` that are connected. Element 0 stands for all the faces that are no
/// candidates, and element i + 1 for candidate i.
void connect_faces(const IndexedTriangles& mesh, std::span<const std::int32_t> candidates,
                   SignedSets& sets) {
  VertexTable table(mesh, std::min(3 * candidates.size(), mesh.vertex_count()));
  constexpr std::int32_t unknown = -2;
  std::vector<std::int32_t> candidate_at(mesh.vertex_count(), unknown);
  for (std::int32_t i = 0; i < std::ssize(candidates); ++i) {
    for (const std::uint32_t vertex : (*mesh.faces)[candidates[i]]) {
      if (candidate_at[vertex] == unknown) {
        VertexTable::Slot& slot = table.slot_of(vertex);
        if (slot.candidate == none) slot = {vertex, i};
        candidate_at[vertex] = slot.candidate;
      }
      sets.join(i + 1, candidate_at[vertex] + 1);
    }
  }

  auto next_candidate = candidates.begin();
  for (std::int32_t face = 0; face < std::ssize(*mesh.faces); ++face) {
    if (next_candidate != candidates.end() && *next_candidate == face) {
      ++next_candidate;
      continue;
    }
    for (const std::uint32_t vertex : (*mesh.faces)[face]) {
      if (candidate_at[vertex] == unknown) candidate_at[vertex] = table.slot_of(vertex).candidate;
      if (candidate_at[vertex] != none && has_area(mesh.triangle(face, {})))
        sets.join(0, candidate_at[vertex] + 1);
    }
  }
}

template <class S>
SizedBox sized_box_of_loose(const S& shape) {
  const Box box = bounds(Shape(shape));
  const double longest_side = largest_component(box.diagonal());
  if constexpr (requires { shape.diameter; }) {
    // No frame is near all of a long wire, so its length sets a floor.
    constexpr double most_aspect = 256;
    return {box, std::max(shape.diameter, longest_side / most_aspect)};
  }
  return {box, longest_side};
}

SizedBox sized_box_of(const Shape& shape) {
  return std::visit([](const auto& s) { return sized_box_of_loose(s); }, shape);
}

/// What is added up over the faces of a component.
struct FaceTally {
  double largest_size = 0;
  std::int32_t count = 0;
  std::uint64_t unpaired_edges = 0;

  void add(const Triangle& face) {
    ++count;
    unpaired_edges ^= hash_of_edges(hash_of(face.a), hash_of(face.b), hash_of(face.c));
  }
  /// A tetrahedron has the fewest faces that enclose anything.
  [[nodiscard]] bool is_closed() const { return count >= 4 && unpaired_edges == 0; }
};

}  // namespace

SizedBox sized_box_of(const ShapeSet& shapes, std::int32_t primitive) {
  if (const IndexedTriangles* mesh = shapes.triangles()) {
    Box box;
    for (const std::uint32_t corner : (*mesh->faces)[primitive]) box.grow(mesh->vertex(corner));
    return {box, largest_component(box.diagonal())};
  }
  return sized_box_of(shapes.shape(primitive));
}

bool can_be_hit(const ShapeSet& shapes, std::int32_t primitive) {
  return !shapes.triangles() || has_area(shapes.triangles()->triangle(primitive, {}));
}

Components components_among(const ShapeSet& shapes, std::span<const std::int32_t> candidates) {
  Components found{{}, std::vector(candidates.size(), none)};
  if (candidates.empty()) return found;
  SignedSets sets(candidates.size() + 1);
  if (shapes.triangles()) connect_faces(*shapes.triangles(), candidates, sets);

  std::vector<FaceTally> tallies;
  for (std::uint32_t i = 0; i < candidates.size(); ++i) {
    const std::uint32_t root = sets.find(i + 1).root;
    if (root == 0) continue;
    const SizedBox own = sized_box_of(shapes, candidates[i]);
    if (root == i + 1) {
      found.of_candidate[i] = std::int32_t(found.list.size());
      found.list.push_back({own, candidates[i]});
      tallies.emplace_back();
    }
    if (!shapes.triangles()) continue;
    const std::int32_t index = found.of_candidate[i] = found.of_candidate[root - 1];
    Component& whole = found.list[index];
    FaceTally& tally = tallies[index];
    tally.add(shapes.triangles()->triangle(candidates[i], {}));
    whole.is_closed = tally.is_closed();
    whole.size = largest_component(whole.bounds.grow(own.bounds).diagonal());
    if (own.size > tally.largest_size) {
      tally.largest_size = own.size;
      whole.largest_primitive = candidates[i];
    }
  }
  return found;
}

std::vector<Component> all_components(const ShapeSet& shapes) {
  std::vector<std::int32_t> all;
  for (std::int32_t primitive = 0; primitive < shapes.size(); ++primitive) {
    if (can_be_hit(shapes, primitive)) all.push_back(primitive);
  }
  return components_among(shapes, all).list;
}

double bulk_of(const ShapeSet& shapes) {
  return shapes.bulk.get([&] {
    double squares = 0;
    for (std::int32_t primitive = 0; primitive < shapes.size(); ++primitive) {
      const double size = sized_box_of(shapes, primitive).size;
      if (can_be_hit(shapes, primitive)) squares += size * size;
    }
    return std::sqrt(squares);
  });
}

double bulk_of(std::span<const Shape> sample) {
  double squares = 0;
  for (const Shape& shape : sample) {
    const double size = sized_box_of(shape).size;
    const auto* triangle = std::get_if<Triangle>(&shape);
    if (!triangle || has_area(*triangle)) squares += size * size;
  }
  return std::sqrt(squares);
}

}  // namespace raylane
