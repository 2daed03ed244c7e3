#include "geometry/refit_plan.hpp"

#include <cstring>

#include <tbb/parallel_for.h>

#include "bvh/refit.hpp"
#include "core/thresholds.hpp"
#include "geometry/chunks.hpp"

namespace raylane {
namespace {

using bvh::Quad;
using LeafFaces = RefitPlan::LeafFaces;

constexpr int quad_width = 4;

/// One corner of four of a leaf's faces, from place `first` on.
Vector3<Quad> corners_in(const Leaf<Triangle>& leaf, int corner, int first) {
  const auto row = [&](int axis) {
    Quad values;
    std::memcpy(&values, &leaf.fields[3 * corner + axis][first], sizeof values);
    return values;
  };
  return {row(0), row(1), row(2)};
}

/// Twice the areas of four faces as seen along x, y and z, added up. It is to a face what
/// Bounds::area is to a box.
[[gnu::always_inline]] inline Quad projected_areas(const Leaf<Triangle>& leaf, int first) {
  const Vector3<Quad> a = corners_in(leaf, 0, first);
  const auto [x, y, z] = cross(corners_in(leaf, 1, first) - a, corners_in(leaf, 2, first) - a);
  return bvh::max(x, -x) + bvh::max(y, -y) + bvh::max(z, -z);
}

float sum_of_lanes(Quad q) { return q[0] + q[1] + q[2] + q[3]; }
float largest_of_three(Quad q) { return std::max({q[0], q[1], q[2]}); }

/// Writes the leaves of one pose.
class LeafWriter {
 public:
  LeafWriter(const IndexedTriangles& pose, const LocalFrame& frame)
      : pose_(pose),
        to_local_(frame.after({})),
        vertices_(uninitialised_array<Quad>(pose.vertex_count())) {
    const auto convert = [this](const auto& given, const auto& to_local) {
      std::ranges::transform(given, vertices_.begin(), to_local);
    };
    const auto exactly = [frame](const auto& v) {
      return bvh::quad_of(frame.to_local(vector_of<double>(v)));
    };
    // A power of two rounds nothing, so float32 gives the same as float64 here.
    const auto scale = float(frame.scale);
    const auto scaled = [scale](const Vec3f& v) { return Quad{v.x, v.y, v.z, 0} * scale; };
    if (!pose.floats) {
      convert(*pose.doubles, exactly);
    } else if (frame.anchor == Vec3{} && scale == frame.scale) {
      convert(*pose.floats, scaled);
    } else {
      convert(*pose.floats, exactly);
    }
  }

  /// Whether the builder would leave this face out, with no complaint.
  [[nodiscard]] bool lacks_area(std::int32_t face) const {
    const Triangle triangle = pose_.triangle(face, to_local_);
    return is_finite(triangle.a + triangle.b + triangle.c) && !has_area(triangle);
  }

  /// The vertices lie in no order that suits the leaves.
  void prefetch(const LeafFaces& faces) const {
    for (const auto& corners : faces.corners) {
      for (const std::uint32_t corner : corners) __builtin_prefetch(&vertices_[corner]);
    }
  }

  struct Written {
    bvh::Bounds box;
    float face_area;
    bool is_in_range;       ///< And finite.
    bool surely_has_areas;  ///< If not, `lacks_area` must be asked of each face.
  };

  [[nodiscard]] Written write(const LeafFaces& faces, Leaf<Triangle>& leaf) const {
    bvh::Bounds box;
    for (int first = 0; first < fan; first += quad_width) {
      for (int corner = 0; corner < 3; ++corner) {
        const auto at = [&](int i) { return vertices_[faces.corners[first + i][corner]]; };
        const Quad p = at(0), q = at(1), r = at(2), s = at(3);
        box.grow(
            {bvh::min(bvh::min(p, q), bvh::min(r, s)), bvh::max(bvh::max(p, q), bvh::max(r, s))});
        // Four vertices become a row for each axis.
        const Quad xy_pq = __builtin_shufflevector(p, q, 0, 4, 1, 5);
        const Quad xy_rs = __builtin_shufflevector(r, s, 0, 4, 1, 5);
        const Quad z_pq = __builtin_shufflevector(p, q, 2, 6, 3, 7);
        const Quad z_rs = __builtin_shufflevector(r, s, 2, 6, 3, 7);
        const auto put = [&](int axis, Quad row) {
          std::memcpy(&leaf.fields[3 * corner + axis][first], &row, sizeof row);
        };
        put(0, __builtin_shufflevector(xy_pq, xy_rs, 0, 1, 4, 5));
        put(1, __builtin_shufflevector(xy_pq, xy_rs, 2, 3, 6, 7));
        put(2, __builtin_shufflevector(z_pq, z_rs, 0, 1, 4, 5));
      }
    }
    std::ranges::copy(faces.faces, leaf.primitive);

    const float largest = largest_of_three(bvh::max(-box.low, box.high));
    box = padded(box);
    const Quad low = projected_areas(leaf, 0), high = projected_areas(leaf, quad_width);
    const float face_area = sum_of_lanes(low + high);
    // An edge is off by 4 roundings of the largest coordinate: 1 for each end, and 2 for their
    // difference. So a product of two is off by 10 of that coordinate times the box's longest side,
    // and the six products of an area by 60. Twice that covers the sums.
    const float doubt = roundings(128) * largest * largest_of_three(box.high - box.low);
    const Quad least = bvh::min(low, high);
    return {box, face_area, largest < LocalFrame::range && std::isfinite(face_area),
            std::min({least[0], least[1], least[2], least[3]}) > doubt};
  }

 private:
  const IndexedTriangles& pose_;
  Affine to_local_;
  LargeArray<Quad> vertices_;  ///< In the frame.
};

/// Those of a leaf's faces for which `keeps(face)` holds.
template <class Keeps>
LeafFaces faces_where(const LeafFaces& all, const Keeps& keeps) {
  LeafFaces kept{};
  for (int place = 0; place < all.count; ++place) {
    if (!keeps(all.faces[place])) continue;
    kept.corners[kept.count] = all.corners[place];
    kept.faces[kept.count++] = all.faces[place];
  }
  std::fill(kept.corners.begin() + kept.count, kept.corners.end(), kept.corners[0]);
  std::fill(kept.faces.begin() + kept.count, kept.faces.end(), kept.faces[0]);
  return kept;
}

}  // namespace

RefitPlan::Cost RefitPlan::Cost::of(const BottomLevelBvh& geometry, double face_area) {
  const double boxes = bvh::total_area(geometry.tree);
  const bvh::Bounds root{bvh::quad_of(geometry.bounds.low), bvh::quad_of(geometry.bounds.high)};
  return {boxes / root.area(), boxes / face_area};
}

RefitPlan::RefitPlan(const ShapeSet& mesh)
    : tree_(mesh.tree()->tree),
      leaves_(std::get<Types::index<Triangle>>(mesh.tree()->leaves).size()),
      places_(*mesh.tree()->place_storage) {
  if (leaves_.empty()) return;
  const BottomLevelBvh& built = *mesh.tree();
  std::vector<bool> is_present(mesh.size());
  double face_area = 0;
  bvh::for_each_leaf(tree_, tree_.root, [&](Ref ref) {
    const Leaf<Triangle>& leaf = built.leaf<Triangle>(ref);
    LeafFaces& planned = leaves_[ref.index()];
    planned.count = ref.count();
    for (int place = 0; place < fan; ++place) {
      const std::int32_t face = planned.faces[place] = leaf.primitive[place];
      planned.corners[place] = (*mesh.triangles()->faces)[face];
      is_present[face] = true;
    }
    face_area += sum_of_lanes(projected_areas(leaf, 0) + projected_areas(leaf, quad_width));
  });
  for (std::int32_t face = 0; face < mesh.size(); ++face) {
    if (!is_present[face]) absent_faces_.push_back(face);
  }
  for (const Component& each : all_components(mesh))
    largest_faces_.push_back({each.largest_primitive, each.is_closed});
  built_cost_ = Cost::of(built, face_area);
}

std::optional<LocalFrame> RefitPlan::frame_for(const ShapeSet& pose) const {
  const Placement alone[]{Placement::borrowing(pose)};
  const std::vector<Shape> sample = sample_of(alone);
  const LocalFrame usual = usual_frame(pose, sample);
  const Tolerance quick(pose, bulk_of(sample));
  const auto may_be_too_far = [&](const LargestFace& each) {
    const auto [bounds, size] = sized_box_of(pose, each.face);
    return bounds.reach_from(usual.anchor) > quick.least_reach(size, each.is_of_closed_component);
  };
  if (std::ranges::none_of(largest_faces_, may_be_too_far)) return usual;
  const Layout& layout = layout_of(pose);
  if (!layout.chunks.empty() || !layout.refusal.empty()) return {};
  return layout.frame;
}

RefitPlan::Storage RefitPlan::take_storage() const {
  {
    const std::scoped_lock lock(spare_->mutex);
    if (std::optional<Storage> spare = std::exchange(spare_->storage, {})) return std::move(*spare);
  }
  return {uninitialised_array<Leaf<Triangle>>(leaves_.size()), tree_};
}

std::shared_ptr<const BottomLevelBvh> RefitPlan::lend(
    std::unique_ptr<BottomLevelBvh> geometry) const {
  const auto give_back = [owner = std::weak_ptr(spare_)](BottomLevelBvh* released) {
    const std::unique_ptr<BottomLevelBvh> freed(released);
    if (const std::shared_ptr<Spare> spare = owner.lock()) {
      const std::scoped_lock lock(spare->mutex);
      spare->storage = {std::move(std::get<Types::index<Triangle>>(freed->leaves)),
                        std::move(freed->tree)};
    }
  };
  return {geometry.release(), give_back};
}

std::shared_ptr<const BottomLevelBvh> RefitPlan::refit(const ShapeSet& shapes) const {
  if (leaves_.empty()) return nullptr;
  const std::optional<LocalFrame> frame = frame_for(shapes);
  if (!frame) return nullptr;
  const Placement alone[]{Placement::borrowing(shapes)};
  const LeafWriter writer(*shapes.triangles(), *frame);
  const auto lacks_area = [&](std::int32_t face) { return writer.lacks_area(face); };
  if (!std::ranges::all_of(absent_faces_, lacks_area)) return nullptr;

  Storage storage = take_storage();
  LargeArray<Leaf<Triangle>>& leaves = storage.leaves;
  LargeArray<Ref> places = places_;
  std::vector<bvh::MovedLeaf> moved(leaves_.size());
  std::vector<float> face_areas(leaves_.size());
  const auto write_leaf = [&](std::size_t index) {
    const LeafFaces& planned = leaves_[index];
    writer.prefetch(leaves_[std::min(index + 2, leaves_.size() - 1)]);
    LeafWriter::Written written = writer.write(planned, leaves[index]);
    int count = written.is_in_range ? planned.count : 0;
    if (written.is_in_range && !written.surely_has_areas) {
      // A face that has lost its area leaves the leaf for this pose, as it would in a build.
      const LeafFaces kept = faces_where(planned, std::not_fn(lacks_area));
      count = kept.count;
      if (count > 0 && count < planned.count) {
        written = writer.write(kept, leaves[index]);
        for (int place = 0; place < count; ++place)
          places[kept.faces[place]] = Ref(Types::index<Triangle>, index, place);
      }
    }
    moved[index] = {written.box, count};
    face_areas[index] = written.face_area;
  };
  constexpr std::size_t leaves_per_task = 2048;  // Some tenths of a millisecond.
  tbb::parallel_for(tbb::blocked_range<std::size_t>(0, leaves.size(), leaves_per_task),
                    [&](const tbb::blocked_range<std::size_t>& range) {
                      for (std::size_t i = range.begin(); i < range.end(); ++i) write_leaf(i);
                    });

  int face_count = 0;
  double face_area = 0;
  for (std::size_t i = 0; i < moved.size(); ++i) {
    if (moved[i].count == 0) return nullptr;
    face_count += moved[i].count;
    face_area += face_areas[i];
  }

  bvh::refit(storage.tree, moved);
  auto refitted =
      std::make_unique<BottomLevelBvh>(*frame, Members(alone), std::move(leaves),
                                       std::move(storage.tree), std::move(places), face_count);
  const Cost cost = Cost::of(*refitted, face_area);
  const double allowed = thresholds.most_cost_growth_of_a_refit;
  const bool is_good = cost.over_root <= allowed * built_cost_.over_root &&
                       cost.over_faces <= allowed * built_cost_.over_faces;
  return is_good ? lend(std::move(refitted)) : nullptr;
}

}  // namespace raylane
