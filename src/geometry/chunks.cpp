#include "geometry/chunks.hpp"

#include <numeric>
#include <stdexcept>

#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

#include "geometry/bottom_level.hpp"

namespace raylane {
namespace {

/// A chunk takes about 2 kB however few faces it has, so this many take about 130 MB.
constexpr std::size_t most_chunks = 65'536;

/// The anchor of a chunk goes among its shapes, unless the mesh's own origin already is.
constexpr double near_spans = 2;

bool has_floats(const ShapeSet& shapes) { return shapes.triangles() && shapes.triangles()->floats; }

/// Subtracting the anchor from a float32 rounds it if the difference is the larger of the two. So
/// along an axis on which that could happen within `bounds`, this returns to the origin.
Vec3 lossless_anchor(const Vec3& anchor, const Box& bounds) {
  const auto along = [&](int axis) {
    const double x = component(anchor, axis);
    const bool rounds =
        x > 0 ? component(bounds.low, axis) < x / 2 : component(bounds.high, axis) > x / 2;
    return rounds ? 0 : x;
  };
  return {along(0), along(1), along(2)};
}

/// At most 256 of a chunk's primitives, evenly spread through their order.
std::vector<Shape> sample_of(const Placement& placement, std::span<const std::int32_t> primitives) {
  std::vector<Shape> sample;
  for (std::size_t i = 0; i < primitives.size(); i += primitives.size() / 256 + 1)
    sample.push_back(placement.shapes->shape(primitives[i], placement.to_world));
  return sample;
}

Vec3 anchor_among(const ShapeSet& shapes, const std::vector<Shape>& sample, const Box& bounds) {
  const Vec3 anchor = LocalFrame::fitted_to(sample, near_spans).anchor;
  return has_floats(shapes) ? lossless_anchor(anchor, bounds) : anchor;
}

/// The components that lie too far from an anchor for their size.
class Outliers {
 public:
  /// `quick` has the bulk of a sample, with which nearly all meshes have no candidates.
  Outliers(const ShapeSet& shapes, const Vec3& anchor, const Tolerance& quick) {
    // A component can be too far only if each of its primitives is.
    for (std::int32_t primitive = 0; primitive < shapes.size(); ++primitive) {
      const auto [bounds, size] = sized_box_of(shapes, primitive);
      if (bounds.reach_from(anchor) > quick.least_reach(size, true) &&
          can_be_hit(shapes, primitive))
        candidates_.push_back(primitive);
    }
    components_ = components_among(shapes, candidates_);
    if (components_.list.empty()) return;
    const Tolerance tolerance(shapes, bulk_of(shapes));
    for (std::int32_t i = 0; i < std::ssize(components_.list); ++i) {
      const Component& each = components_.list[i];
      if (each.bounds.reach_from(anchor) > tolerance.reach_of(each)) indices_.push_back(i);
    }
  }

  [[nodiscard]] bool empty() const { return indices_.empty(); }

  /// Gives the layout its chunks, or else a refusal.
  void divide(const ShapeSet& shapes, const Vec3& anchor, Layout& layout) {
    double smallest = Box::far;
    for (const std::int32_t index : indices_) {
      const Component& each = components_.list[index];
      smallest = std::min(smallest, each.size);
      // The top level holds a ray's origin to 48 bits, which leaves fewer than 8 at 2⁴⁰ sizes.
      if (each.bounds.reach_from(anchor) < LocalFrame::range * each.size) continue;
      layout.refusal = "Face " + std::to_string(each.largest_primitive) +
                       " lies over 1e12 times its size from the rest of the mesh, which is too far "
                       "for float32. Give it a world of its own";
      return;
    }
    chunk_of_component_.assign(components_.list.size(), 0);
    bounds_of_chunks_.assign(1, Box{});
    if (!gather(indices_)) {
      layout.refusal =
          "The mesh has over 65,536 separate shapes that are too small for float32 at their "
          "distances from each other. Make them larger, or divide them among several meshes";
      return;
    }
    layout.chunks = gathered_chunks(shapes, anchor);
    layout.smallest_outlier = smallest;
  }

 private:
  /// The first chunk is the rest of the mesh, if there is any, and keeps `anchor`.
  [[nodiscard]] std::vector<Chunk> gathered_chunks(const ShapeSet& shapes,
                                                   const Vec3& anchor) const {
    std::vector<Chunk> chunks(bounds_of_chunks_.size(), Chunk{{}, anchor});
    std::size_t next = 0;
    for (std::int32_t primitive = 0; primitive < shapes.size(); ++primitive) {
      const bool is_candidate = next < candidates_.size() && candidates_[next] == primitive;
      const std::int32_t index = is_candidate ? components_.of_candidate[next++] : Components::none;
      if (!can_be_hit(shapes, primitive)) continue;
      const std::size_t chunk = index == Components::none ? 0 : chunk_of_component_[index];
      chunks[chunk].primitives.push_back(primitive);
    }
    for (std::size_t i = 1; i < chunks.size(); ++i) {
      chunks[i].anchor =
          anchor_among(shapes, sample_of(Placement::borrowing(shapes), chunks[i].primitives),
                       bounds_of_chunks_[i]);
    }
    std::erase_if(chunks, [](const Chunk& chunk) { return chunk.primitives.empty(); });
    return chunks;
  }

  /// Makes one chunk of these components if they fit one frame, or else cuts them in two. Returns
  /// false if that takes too many chunks.
  bool gather(std::span<std::int32_t> some) {
    Box bounds;
    double least_size = Box::far;
    for (const std::int32_t index : some) {
      bounds.grow(components_.list[index].bounds);
      least_size = std::min(least_size, components_.list[index].size);
    }
    // The anchor may lie `near_spans` outside the box, and one more for its rounding.
    const double reach = (near_spans + 2) * largest_component(bounds.diagonal());
    if (some.size() > 1 && reach > Tolerance::most_sizes * least_size) {
      const std::size_t cut = sort_and_cut(some);
      return gather(some.first(cut)) && gather(some.subspan(cut));
    }
    if (bounds_of_chunks_.size() > most_chunks) return false;
    for (const std::int32_t index : some) chunk_of_component_[index] = bounds_of_chunks_.size();
    bounds_of_chunks_.push_back(bounds);
    return true;
  }

  /// Sorts two or more components along the axis on which they spread most. Returns the place of
  /// the widest gap in the middle half of that order, so that neighbours tend to stay together.
  std::size_t sort_and_cut(std::span<std::int32_t> some) const {
    Box centres;
    for (const std::int32_t index : some) centres.grow(components_.list[index].bounds.centre());
    const Vec3 spread = centres.diagonal();
    const int axis = spread.x == largest_component(spread) ? 0 : spread.y >= spread.z ? 1 : 2;
    const auto position = [&](std::int32_t index) {
      return component(components_.list[index].bounds.centre(), axis);
    };
    std::ranges::stable_sort(some, {}, position);

    const auto gap_before = [&](std::size_t i) {
      return position(some[i]) - position(some[i - 1]);
    };
    const std::size_t margin = std::max<std::size_t>(some.size() / 4, 1);
    std::size_t best = some.size() / 2;
    for (std::size_t i = margin; i <= some.size() - margin; ++i) {
      if (gap_before(i) > gap_before(best)) best = i;
    }
    return best;
  }

  std::vector<std::int32_t> candidates_;
  Components components_;
  std::vector<std::int32_t> indices_;  ///< Of the components that are outliers.
  std::vector<std::size_t> chunk_of_component_;
  std::vector<Box> bounds_of_chunks_;
};

Layout find_layout(const ShapeSet& shapes) {
  const Placement alone[]{Placement::borrowing(shapes)};
  const std::vector<Shape> sample = raylane::sample_of(alone);
  const Tolerance quick(shapes, bulk_of(sample));
  Layout layout{usual_frame(shapes, sample)};
  Outliers outliers(shapes, layout.frame.anchor, quick);
  if (outliers.empty()) return layout;

  // The usual frame keeps a mesh's own origin even if that is far outside it. From its middle,
  // fewer components are too far, and perhaps none.
  const Vec3 anchor = anchor_among(shapes, sample, shapes.bounds());
  if (anchor != layout.frame.anchor) outliers = Outliers(shapes, anchor, quick);
  if (outliers.empty()) return {LocalFrame::centred_on(anchor, sample)};

  outliers.divide(shapes, anchor, layout);
  if (has_floats(shapes)) layout.refusal.clear();  // One tree holds all its vertices exactly.
  return layout;
}

}  // namespace

Tolerance::Tolerance(const ShapeSet& shapes, double bulk)
    : bulk_(bulk), has_floats_(has_floats(shapes)) {}

double Tolerance::least_reach(double size, bool is_closed) const {
  // A body keeps its shape while rounding moves it by at most 2⁻⁵ of its size. That lets a closed
  // mesh of 1 mm lie 500 m away, among larger things.
  constexpr double most_sizes_of_a_body = 0x1p19;
  const double for_shape = is_closed && !has_floats_ ? most_sizes_of_a_body * size : Box::far;
  return std::max(most_sizes * size, std::min(most_bulks * bulk_, for_shape));
}

double Tolerance::reach_of(const Component& component) const {
  // An open speck would be too far even at one bulk from the anchor. A closed one could be out of a
  // chunk's range before it lay across empty space.
  const double share = component.is_closed ? most_bulks / LocalFrame::range : 1 / most_sizes;
  const bool is_speck = component.size < share * bulk_ || component.is_degenerate();
  return is_speck ? Box::far : least_reach(component.size, component.is_closed);
}

bool tolerates(const ShapeSet& shapes, double reach) {
  const auto smallest_primitive = [&] {
    double least = Box::far;
    for (std::int32_t primitive = 0; primitive < shapes.size(); ++primitive) {
      const double own = sized_box_of(shapes, primitive).size;
      if (own < least && can_be_hit(shapes, primitive)) least = own;
    }
    return least;
  };
  const auto tolerated_reach = [&] {
    const Tolerance tolerance(shapes, bulk_of(shapes));
    double least = Box::far;
    for (const Component& each : all_components(shapes))
      least = std::min(least, tolerance.reach_of(each));
    return least;
  };
  // The smallest primitive is much quicker to find, and settles it for most meshes.
  return reach <= Tolerance::most_sizes * shapes.smallest_primitive.get(smallest_primitive) ||
         reach <= shapes.tolerated_reach.get(tolerated_reach);
}

const Layout& layout_of(const ShapeSet& shapes) {
  return shapes.layout.get([&] { return find_layout(shapes); });
}

LocalFrame usual_frame(const ShapeSet& shapes, const std::vector<Shape>& sample) {
  const LocalFrame frame = LocalFrame::fitted_to(sample);
  if (!has_floats(shapes) || frame.anchor == Vec3{}) return frame;
  return LocalFrame::centred_on(lossless_anchor(frame.anchor, shapes.bounds()), sample);
}

const std::vector<Chunk>& chunks_of(const ShapeSet& shapes) {
  const Layout& layout = layout_of(shapes);
  if (!layout.refusal.empty()) throw std::invalid_argument(layout.refusal);
  return layout.chunks;
}

double welding_size(const ShapeSet& shapes) {
  const double whole = largest_component(shapes.bounds().diagonal()), bulk = bulk_of(shapes);
  const double filled = whole > Tolerance::most_bulks * bulk ? bulk : whole;
  // The floor keeps the coordinates of a grid's cells within 64 bits.
  return std::max(std::min(filled, layout_of(shapes).smallest_outlier), whole / LocalFrame::range);
}

Trees build_chunks(const Placement& placement) {
  const std::vector<Chunk>& chunks = chunks_of(*placement.shapes);
  Trees trees(chunks.size());
  if (chunks.empty()) return trees;
  const auto places = std::make_shared<LargeArray<Ref>>(placement.shapes->size());
  // While it waits for its helpers, this thread must not take up a task that asks for these trees.
  tbb::this_task_arena::isolate([&] {
    tbb::parallel_for(std::size_t{0}, chunks.size(), [&](std::size_t i) {
      const auto& [primitives, anchor] = chunks[i];
      const LocalFrame frame =
          LocalFrame::centred_on(placement.to_world(anchor), sample_of(placement, primitives));
      trees[i] = std::make_shared<BottomLevelBvh>(placement, primitives, frame, places);
    });
  });
  return trees;
}

const Trees& trees_of_chunks(const ShapeSet& shapes) {
  return shapes.chunk_trees.get([&] { return build_chunks(Placement::borrowing(shapes)); });
}

}  // namespace raylane
