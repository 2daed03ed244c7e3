#include "query/mesh.hpp"

#include <cstring>

namespace raylane::query {
namespace {

using kernel::number_at, kernel::vector_at;

void require_in_range(const BottomLevelBvh& tree) {
  require(std::ranges::none_of(tree.misfits, &Misfit::left_out),
          "Some shapes lie too far from the rest for float32");
  require(has_usable_size(tree.frame),
          "The mesh's size is not within 1e-30 to 1e30, so float32 cannot hold its distances");
}

/// A mesh's trees are built with it, so that placing it in a world is quick.
void build_trees(const ShapeSet& shapes, int threads) {
  require(threads >= 0, "The number of threads is negative");
  const DefaultFloatMode mode;
  if (chunks_of(shapes).empty()) {
    if (!shapes.has_tree()) with_threads(threads, [&] { return shapes.tree(); });
    require_in_range(*shapes.tree());
    return;
  }
  for (const auto& tree : with_threads(threads, [&] { return trees_of_chunks(shapes); }))
    require_in_range(*tree);
}

void require_few(std::size_t faces) {
  require(faces <= std::size_t(limits::primitives), "A mesh has at most 32,000,000 faces");
}

template <class T>
std::shared_ptr<const std::vector<Vector3<T>>> copy_as(const Vectors& vertices) {
  const std::size_t count = size_of(vertices);
  const auto copy = std::make_shared<std::vector<Vector3<T>>>(count);
  Vector3<T>* rows = copy->data();
  const auto is_array_of_t = [](const Numbers& n) {
    return n.size > 1 && n.doubles == std::is_same_v<T, double>;
  };
  if (is_array_of_t(vertices.x) && is_array_of_t(vertices.y) && is_array_of_t(vertices.z)) {
    // The usual case gets a loop that asks nothing of each number, as a refit is so short.
    const auto at = [](const Numbers& n, std::size_t i) {
      T value;
      std::memcpy(&value, static_cast<const char*>(n.data) + std::ptrdiff_t(i) * n.stride,
                  sizeof value);
      return value;
    };
    const auto [x, y, z] = vertices;
    for (std::size_t i = 0; i < count; ++i) rows[i] = {at(x, i), at(y, i), at(z, i)};
  } else {
    for (std::size_t i = 0; i < count; ++i) rows[i] = vector_of<T>(vector_at(vertices, i));
  }
  return copy;
}

/// The faces, with a copy of the caller's vertices in the caller's own precision.
IndexedTriangles with_vertices(std::shared_ptr<const std::vector<IndexedTriangles::Corners>> faces,
                               const Vectors& vertices) {
  const auto are_floats = [](const Numbers& n) { return n.data != nullptr && !n.doubles; };
  IndexedTriangles mesh{std::move(faces)};
  if (are_floats(vertices.x) && are_floats(vertices.y) && are_floats(vertices.z)) {
    mesh.floats = copy_as<float>(vertices);
  } else {
    mesh.doubles = copy_as<double>(vertices);
  }
  return mesh;
}

void require_sound_corners(const IndexedTriangles& mesh) {
  const std::size_t count = mesh.vertex_count();
  for (std::size_t face = 0; face < mesh.faces->size(); ++face) {
    for (const std::uint32_t index : (*mesh.faces)[face]) {
      if (index < count && is_finite(mesh.vertex(index))) continue;
      throw std::invalid_argument(
          "Face " + std::to_string(face) + " has vertex " + std::to_string(index) +
          (index < count ? ", which is not finite" : ", which is out of range"));
    }
  }
}

/// `make(base, top, diameter)` gives a shape.
template <class Make>
LooseShapes solids_of(const Vectors& bases, const Vectors& tops, const Numbers& radii,
                      const Make& make) {
  const DefaultFloatMode mode;
  const std::size_t count = common_size({size_of(bases), size_of(tops), radii.size});
  require_few(count);
  const auto shapes = std::make_shared<std::vector<decltype(make(Vec3{}, Vec3{}, 0.0))>>();
  shapes->reserve(count);
  for (std::size_t i = 0; i < count; ++i) {
    const Vec3 base = vector_at(bases, i), top = vector_at(tops, i);
    const double diameter = 2 * number_at(radii, i);
    require(is_finite(top - base), "A position is not finite");
    require(diameter > 0 && std::isfinite(diameter), "A radius is not finite and above 0");
    shapes->push_back(make(base, top, diameter));
  }
  return {count, [shapes](std::size_t index) -> Shape { return (*shapes)[index]; }};
}

template <class S>
S rod(const Vec3& base, const Vec3& top, double diameter) {
  require(base != top, "A cylinder or a cone has no height");
  return S{(base + top) * 0.5, unit(top - base), diameter, length(top - base)};
}

}  // namespace

Mesh::Mesh(const Vectors& vertices, std::span<const std::uint32_t> indices, int threads) {
  const DefaultFloatMode mode;
  require(indices.size() % 3 == 0, "The number of indices is not a multiple of 3");
  require_few(indices.size() / 3);
  const auto faces = std::make_shared<std::vector<IndexedTriangles::Corners>>(indices.size() / 3);
  for (std::size_t face = 0; face < faces->size(); ++face)
    (*faces)[face] = {indices[3 * face], indices[3 * face + 1], indices[3 * face + 2]};
  state_ = std::make_shared<State>(with_vertices(faces, vertices));
  require_sound_corners(*state_->triangles());
  build_trees(*state_, threads);
}

Mesh::Mesh(std::shared_ptr<const State> state, int threads) : state_(std::move(state)) {
  build_trees(*state_, threads);
}

Mesh Mesh::spheres(const Vectors& centres, const Numbers& radii, int threads) {
  const auto ball = [](const Vec3& centre, const Vec3& /*top*/, double diameter) {
    return Sphere{centre, diameter};
  };
  return {std::make_shared<State>(solids_of(centres, centres, radii, ball)), threads};
}

Mesh Mesh::cylinders(const Vectors& bases, const Vectors& tops, const Numbers& radii, int threads) {
  return {std::make_shared<State>(solids_of(bases, tops, radii, rod<Cylinder>)), threads};
}

Mesh Mesh::cones(const Vectors& bases, const Vectors& apexes, const Numbers& radii, int threads) {
  return {std::make_shared<State>(solids_of(bases, apexes, radii, rod<Cone>)), threads};
}

Mesh Mesh::deformed(const Vectors& vertices, int threads) const {
  require(state_ != nullptr, "The mesh has been moved from");
  const IndexedTriangles* old = state_->triangles();
  require(old != nullptr, "Only a mesh of triangles can be deformed");
  require(size_of(vertices) == old->vertex_count(), "The number of vertices has changed");
  const DefaultFloatMode mode;
  const IndexedTriangles mesh = with_vertices(old->faces, vertices);
  require(threads >= 0, "The number of threads is negative");
  const std::shared_ptr<const RefitPlan> plan = state_->refit_plan();
  const auto pose = std::make_shared<State>(mesh);
  if (auto tree = with_threads(threads, [&] { return plan ? plan->refit(*pose) : nullptr; })) {
    const auto refitted = std::make_shared<State>(mesh, nullptr, tree);
    refitted->set_refit_plan(plan);
    refitted->layout.get([&] { return Layout{tree->frame}; });  // A refitted pose has no chunks.
    return {refitted, threads};
  }
  require_sound_corners(mesh);
  Mesh built(pose, threads);
  // A caller who deforms this same mesh for every frame will next ask for a pose like this one.
  if (auto next_plan = pose->refit_plan()) state_->set_refit_plan(std::move(next_plan));
  return built;
}

bool Mesh::closed() const {
  require(state_ != nullptr, "The mesh has been moved from");
  const DefaultFloatMode mode;
  return state_->closed();
}

}  // namespace raylane::query
