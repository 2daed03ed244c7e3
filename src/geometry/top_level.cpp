#include "geometry/top_level.hpp"

#include <numeric>
#include <stdexcept>

#include <tbb/parallel_for_each.h>

#include "geometry/chunks.hpp"
#include "geometry/distortion.hpp"
#include "geometry/merging.hpp"

namespace raylane {
namespace {

/// An instance, before it has its place in the top level.
struct Draft {
  const BottomLevelBvh* bvh;
  const Affine* motion;
  std::span<const std::int32_t> placements;

  /// From the bottom level's coordinates to the world's.
  [[nodiscard]] Affine to_world() const { return *motion * bvh->frame.outwards(); }
  [[nodiscard]] Box world_bounds() const {
    if (bvh->bounds.empty()) return {};
    const Vec3 half = bvh->bounds.diagonal() * (0.5 / bvh->frame.scale);
    const auto along = [&](const Vec3& row) {
      return std::abs(row.x) * half.x + std::abs(row.y) * half.y + std::abs(row.z) * half.z;
    };
    return Box::around((*motion)(bvh->frame.to_world(bvh->bounds.centre())),
                       {along(motion->rows.x), along(motion->rows.y), along(motion->rows.z)});
  }
  [[nodiscard]] bool is_unbounded() const { return !bvh->unbounded.empty(); }

  /// The frame in which it needs no transform, if there is one.
  [[nodiscard]] std::optional<LocalFrame> own_frame() const {
    if (!motion->only_translates()) return {};
    return LocalFrame{bvh->frame.anchor + motion->shift, bvh->frame.scale};
  }
};

double half_area_of(const Box& box) {
  const Vec3 side = box.diagonal();
  return box.empty() ? 0 : side.x * side.y + side.z * (side.x + side.y);
}

/// Moves the main instance to the front, and says whether there is one. That is one with planes, or
/// else the one with most primitives among those that most rays would enter anyway.
bool find_main(std::vector<Draft>& drafts) {
  constexpr double least_share_of_area = 1.0 / 8;
  Box whole;
  std::vector<double> areas;
  areas.reserve(drafts.size());
  for (const Draft& draft : drafts) {
    const Box box = draft.world_bounds();
    areas.push_back(half_area_of(box));
    whole.grow(box);
  }
  const double least_area = least_share_of_area * half_area_of(whole);
  const auto merit = [](const Draft& d) {
    return std::pair(d.is_unbounded(), d.bvh->bounded_count);
  };
  Draft* main = nullptr;
  for (std::size_t i = 0; i < drafts.size(); ++i) {
    if (areas[i] < least_area && !drafts[i].is_unbounded()) continue;
    if (!main || merit(drafts[i]) > merit(*main)) main = &drafts[i];
  }
  if (main) std::rotate(drafts.data(), main, main + 1);
  return main != nullptr;
}

/// A frame for a top level that cannot take its main instance's. It is fitted to at most 256 of the
/// instances, each of which is stood in for by a sphere.
LocalFrame frame_around(std::span<const Draft> drafts) {
  std::vector<Shape> sample;
  for (std::size_t i = 0; i < drafts.size(); i += drafts.size() / 256 + 1) {
    // In its own frame, a typical primitive is about 1 from the origin.
    const Affine to_world = drafts[i].to_world();
    sample.emplace_back(Sphere{to_world.shift, 2 * largest_element(to_world.rows)});
  }
  return LocalFrame::fitted_to(sample);
}

/// An instance's box in the top level: the union of the transformed boxes of its root's children.
/// Under a rotation, that is much tighter than the root's own box would be.
bvh::Bounds placed_bounds(const bvh::Tree& tree, const Affine& placing) {
  const auto [x, y, z] = transposed(placing.rows);
  const bvh::Quad columns[]{bvh::quad_of(x), bvh::quad_of(y), bvh::quad_of(z)};
  const auto& bounds = tree.nodes[tree.root.index()].bounds;
  bvh::Bounds all;
  for (int child = 0; child < tree.root.count(); ++child) {
    bvh::Bounds box{{}, {}};
    for (int axis = 0; axis < 3; ++axis) {
      const bvh::Quad a = columns[axis] * bounds[axis][0][child];
      const bvh::Quad b = columns[axis] * bounds[axis][1][child];
      box = {box.low + bvh::min(a, b), box.high + bvh::max(a, b)};
    }
    all.grow(box);
  }
  // The first padding covers the 4 roundings above: a matrix element, its product and two sums. The
  // second covers the addition of the shift, and the slab test.
  all = padded(all);
  return padded({all.low + bvh::quad_of(placing.shift), all.high + bvh::quad_of(placing.shift)});
}

bool is_in_range(const Vector3<Vec3>& m) {
  return dot(m.x, m.x) + dot(m.y, m.y) + dot(m.z, m.z) < LocalFrame::range * LocalFrame::range;
}

/// Decides what becomes of each placement that is in no group.
class LonePlacements {
 public:
  LonePlacements(TopLevelBvh& top, Precision precision)
      : placements_(*top.placements), precision_(precision) {
    std::int64_t flattened_primitives = 0;
    for (const std::int32_t index : ungrouped(placements_.size(), top.groups)) {
      const auto& [shapes, to_world] = placements_[index];
      if (!to_world.finite()) {
        top.left_out.push_back(index);
        continue;
      }
      const Distortion distortion = distortion_of(to_world);
      if (shapes->size() == 0 || distortion == Distortion::vanished) continue;
      if (distortion == Distortion::mild || !shapes->triangles()) {
        if (distortion == Distortion::flattened) {
          thickened_[index] = thickened(to_world);
          top.has_flattened_solids = true;
        }
        indices_.push_back(index);
        continue;
      }
      flattened_primitives += shapes->size();
      if (flattened_primitives > limits::primitives) {
        top.left_out.push_back(index);
        continue;
      }
      // The matrix has no usable inverse to transform rays by, so the triangles are transformed
      // instead, as a group of one.
      if (has_chunks(*shapes)) {
        std::ranges::move(copy_chunks(placements_, index), std::back_inserter(top.groups));
      } else {
        top.groups.push_back(merge(placements_, {{index}}));
      }
    }
  }

  /// The drafts point into this object.
  void add_to(std::vector<Draft>& drafts) const {
    std::vector<const ShapeSet*> unbuilt;
    for (const std::int32_t index : indices_) {
      const ShapeSet* shapes = placements_[index].shapes.get();
      if (!shapes->has_tree()) unbuilt.push_back(shapes);
    }
    std::ranges::sort(unbuilt);
    unbuilt.erase(std::ranges::unique(unbuilt).begin(), unbuilt.end());
    tbb::parallel_for_each(unbuilt, [this](const ShapeSet* shapes) { (void)trees_of(*shapes); });

    for (const std::int32_t& index : indices_) {
      const auto& [shapes, to_world] = placements_[index];
      const auto thick = thickened_.find(index);
      const Affine* matrix = thick == thickened_.end() ? &to_world : &thick->second;
      for (const auto& tree : trees_of(*shapes))
        drafts.push_back({tree.get(), matrix, {&index, 1}});
      if (std::ssize(drafts) > limits::parts && has_chunks(*shapes)) {
        throw std::invalid_argument(
            "A world has at most 10,000,000 instances, and a mesh of small shapes that lie far "
            "apart counts as several");
      }
    }
  }

 private:
  [[nodiscard]] bool has_chunks(const ShapeSet& shapes) const {
    return precision_ == Precision::of_each_mesh && !chunks_of(shapes).empty();
  }
  [[nodiscard]] std::span<const Trees::value_type> trees_of(const ShapeSet& shapes) const {
    if (has_chunks(shapes)) return trees_of_chunks(shapes);
    return {&shapes.tree(), 1};
  }

  const std::vector<Placement>& placements_;
  Precision precision_;
  std::vector<std::int32_t> indices_;
  std::map<std::int32_t, Affine> thickened_;
};

}  // namespace

TopLevelBvh::TopLevelBvh(Placements placed, std::vector<MergedGroup> merged,
                         const std::optional<LocalFrame>& fixed_frame, Precision precision)
    : placements(std::move(placed)), groups(std::move(merged)), locations(placements->size()) {
  // List the instances, in the order that the header describes.
  const LonePlacements lone(*this, precision);
  std::vector<Draft> drafts;
  drafts.reserve(placements->size());
  for (const MergedGroup& group : groups)
    drafts.push_back({group.bvh.get(), &group.motion, group.placements});
  lone.add_to(drafts);
  std::erase_if(drafts, [](const Draft& d) { return d.bvh->bounds.empty() && !d.is_unbounded(); });
  const bool has_main = find_main(drafts);
  const auto order = [](const Draft& draft) {
    return std::pair(!draft.is_unbounded(), reinterpret_cast<std::uintptr_t>(draft.bvh));
  };
  const auto rest = std::span(drafts).subspan(has_main ? 1 : 0);
  if (!std::ranges::is_sorted(rest, {}, order)) std::ranges::stable_sort(rest, {}, order);

  // Where it can, the top level takes the coordinates of its main instance.
  const std::optional<LocalFrame> main_frame = has_main ? drafts[0].own_frame() : std::nullopt;
  frame = fixed_frame ? *fixed_frame : main_frame ? *main_frame : frame_around(drafts);
  first_is_in_place = main_frame == frame;

  std::vector<bvh::Item> items;
  items.reserve(drafts.size());
  instances.reserve(drafts.size());
  members.reserve(placements->size());
  double smallest_size = Box::far;
  bool has_unbounded = false;
  for (const Draft& draft : drafts) {
    const auto index = std::int32_t(instances.size());
    const bool in_place = first_is_in_place && index == 0;
    const Affine placing =
        in_place ? Affine{} : frame.after(*draft.motion) * draft.bvh->frame.outwards();
    const Vector3<Vec3> inverse = transposed(placing.for_normals());
    if (!is_in_range(inverse) || !is_in_range(placing.rows) ||
        !(largest_component(placing.shift) < LocalFrame::range)) {
      left_out.insert(left_out.end(), draft.placements.begin(), draft.placements.end());
      continue;
    }
    instances.push_back({inverse, placing.shift, draft.bvh, std::int32_t(members.size())});
    for (int member = 0; const std::int32_t placement : draft.placements) {
      members.push_back(placement);
      locations[placement] = {index, draft.bvh->members.first_primitive(member++)};
    }
    smallest_size = std::min(smallest_size, largest_element(placing.rows));
    has_unbounded |= draft.is_unbounded();

    if (in_place || draft.is_unbounded() || drafts.size() == 1) {
      // These instances come first in the list. If any has shapes without bounds, so has the main
      // one, and the others are sorted to follow it.
      outside_count = index + 1;
      bounds.grow(placing(draft.bvh->bounds));
    } else {
      const bvh::Bounds box = placed_bounds(draft.bvh->tree, placing);
      bounds.grow(
          Box{{box.low[0], box.low[1], box.low[2]}, {box.high[0], box.high[1], box.high[2]}});
      items.emplace_back(box, 0, index);
    }
  }
  sphere = BoundingSphere::around(bounds, has_unbounded);
  // At 1,024 times an instance's size, a float32 direction locates a point on it to only 14 bits.
  is_wide = instances.size() > 1 && largest_component(bounds.diagonal()) > 1024 * smallest_size;
  if (!instances.empty()) corner_grid = frame.corner_grid(smallest_size);

  // Each leaf holds one instance, so its Ref is replaced by that instance's index.
  std::vector<bvh::LeafItems> leaves;
  tree = bvh::build_tree(items, leaves, 1);
  for (bvh::Node& node : tree.nodes) {
    for (Ref& ref : node.child) {
      if (!ref.is_node()) ref = Ref(0, leaves[ref.index()][0].index(), 0);
    }
  }
}

std::int32_t TopLevelBvh::primitive_in(std::int32_t instance, query::Face face) const {
  if (face.instance < 0 || face.instance >= std::ssize(locations)) return no_hit;
  const Location& location = locations[face.instance];
  // All the chunks of a mesh number their primitives as the mesh does.
  const bool has_placement =
      location.instance == instance || members[instances[instance].first_member] == face.instance;
  const bool is_there =
      has_placement && face.face >= 0 && face.face < (*placements)[face.instance].shapes->size();
  return is_there ? location.first_primitive + face.face : no_hit;
}

Affine TopLevelBvh::motion_of(const Instance& instance) const {
  const Affine placing{Affine{instance.rows}.inverse().rows, instance.pivot};
  return frame.outwards() * placing * instance.bvh->frame.after({});
}

}  // namespace raylane
