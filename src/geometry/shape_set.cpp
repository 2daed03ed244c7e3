#include "geometry/shape_set.hpp"

#include <tbb/task_arena.h>

#include "geometry/bottom_level.hpp"
#include "geometry/chunks.hpp"
#include "geometry/position_hash.hpp"

namespace raylane {
namespace {

template <class S>
S transformed(S shape, const Affine& transform) {
  if (transform == Affine{}) return shape;
  // The scale is the length of any row. Dividing by its largest component first avoids overflow.
  const double scale = largest_component(transform.rows.x) *
                       length(transform.rows.x * (1 / largest_component(transform.rows.x)));
  for_each_field(shape, [&](auto field, auto& value) {
    if constexpr (field.role == Role::position) value = transform(value);
    if constexpr (field.role == Role::direction) value = unit(transform.rows * value);
    if constexpr (field.role == Role::size) value *= scale;
  });
  return shape;
}

/// Whether every edge belongs to an even number of faces. Each vertex is hashed by its cell in a
/// grid with about 2²⁰ cells to `size`, which welds vertices that nearly coincide.
bool has_only_paired_edges(const IndexedTriangles& mesh, const Box& box, double size) {
  // Not a round number, so that vertices at round places do not lie on the borders of cells.
  const double cells = 0x1.3c6ef3p20 / size;
  std::vector<std::uint64_t> hashes(mesh.vertex_count());
  for (std::size_t i = 0; i < hashes.size(); ++i) {
    const Vec3 cell = (mesh.vertex(i) - box.low) * cells + Vec3{0.5, 0.5, 0.5};
    const auto whole = [](double x) { return x >= 0 && x < 0x1p62 ? std::uint64_t(x) : 0; };
    hashes[i] = mixed(whole(cell.x) + mixed(whole(cell.y) + mixed(whole(cell.z) + 1)));
  }
  std::uint64_t unpaired = 0;
  for (const auto& [a, b, c] : *mesh.faces)
    unpaired ^= hash_of_edges(hashes[a], hashes[b], hashes[c]);
  return unpaired == 0;
}

}  // namespace

LooseShapes LooseShapes::owning(std::vector<Shape> shapes) {
  const auto all = std::make_shared<const std::vector<Shape>>(std::move(shapes));
  return {all->size(), [all](std::size_t index) { return (*all)[index]; }};
}

ShapeSet::ShapeSet(IndexedTriangles triangles, std::shared_ptr<const Opacity> opacity,
                   std::shared_ptr<const BottomLevelBvh> tree)
    : triangles_(std::move(triangles)),
      size_(std::int32_t(triangles_.faces->size())),
      opacity_(std::move(opacity)),
      tree_(std::move(tree)),
      has_tree_(tree_ != nullptr) {}

ShapeSet::ShapeSet(LooseShapes shapes, std::shared_ptr<const Opacity> opacity)
    : loose_(std::move(shapes)),
      size_(std::int32_t(loose_.count)),
      opacity_(std::move(opacity)),
      has_tree_(false) {}

Shape ShapeSet::shape(std::int32_t primitive, const Affine& transform) const {
  if (triangles()) return triangles_.triangle(primitive, transform);
  return std::visit([&](const auto& s) -> Shape { return transformed(s, transform); },
                    loose_.at(primitive));
}

const std::shared_ptr<const BottomLevelBvh>& ShapeSet::tree() const {
  if (has_tree()) return tree_;
  std::call_once(tree_once_, [this] {
    // While it waits for its helpers, this thread must not take up a task that asks for this tree.
    tbb::this_task_arena::isolate([this] {
      const Placement alone[]{Placement::borrowing(*this)};
      tree_ = std::make_shared<BottomLevelBvh>(alone, layout_of(*this).frame, HugeSpheres::bounded);
    });
    has_tree_.store(true, std::memory_order_release);
  });
  return tree_;
}

const Box& ShapeSet::bounds() const {
  std::call_once(bounds_once_, [this] {
    if (!triangles()) {
      for (std::int32_t i = 0; i < size_; ++i) bounds_.grow(raylane::bounds(loose_.at(i)));
      return;
    }
    for (const auto& corners : *triangles_.faces) {
      for (const std::uint32_t corner : corners) bounds_.grow(triangles_.vertex(corner));
    }
  });
  return bounds_;
}

bool ShapeSet::closed() const {
  std::call_once(closed_once_, [this] {
    if (!triangles()) {
      closed_ = size_ == 0 || !std::holds_alternative<Triangle>(loose_.at(0));
      return;
    }
    closed_ = has_only_paired_edges(triangles_, bounds(), welding_size(*this));
  });
  return closed_;
}

std::vector<Placement> picked(std::span<const Placement> placements,
                              std::span<const std::int32_t> indices) {
  std::vector<Placement> some;
  some.reserve(indices.size());
  for (const std::int32_t index : indices) some.push_back(placements[index]);
  return some;
}

bool keeps_angles(const Affine& transform) {
  // Far below float32's precision, and far above the rounding of a product of float64 rotations.
  constexpr double tolerance = 0x1p-30;
  const double by = 1 / largest_element(transform.rows);
  const Vec3 x = transform.rows.x * by, y = transform.rows.y * by, z = transform.rows.z * by;
  const Vec3 skew{dot(x, y), dot(y, z), dot(z, x)};
  const Vec3 stretch{dot(x, x) - dot(y, y), dot(y, y) - dot(z, z), 0};
  return is_finite(skew) && largest_component(skew) < tolerance &&
         largest_component(stretch) < tolerance;
}

std::vector<Shape> sample_of(std::span<const Placement> placements) {
  std::int64_t total = 0;
  for (const Placement& placement : placements) total += placement.shapes->size();
  const std::int64_t step = total / 1024 + 1;

  std::vector<Shape> chosen;
  std::int64_t next = 0;  // Counted from the first primitive of the current placement.
  for (const auto& [shapes, to_world] : placements) {
    for (; next < shapes->size(); next += step)
      chosen.push_back(shapes->shape(std::int32_t(next), to_world));
    next -= shapes->size();
  }
  return chosen;
}

}  // namespace raylane
