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

std::vector<Shape> sample_of(const ShapeSet& shapes) {
  const Placement alone[]{Placement::borrowing(shapes)};
  return raylane::sample_of(alone);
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
  Outliers(const ShapeSet& shapes, const Vec3& anchor) {
    // A component can be too far only if each of its primitives is.
    Box of_the_rest;
    for (std::int32_t primitive = 0; primitive < shapes.size(); ++primitive) {
      const SizedBox box = sized_box_of(shapes, primitive);
      if (!is_too_far(box, anchor)) {
        of_the_rest.grow(box.bounds);
      } else if (can_be_hit(shapes, primitive)) {
        candidates_.push_back(primitive);
      }
    }
    components_ = components_among(shapes, candidates_);
    for (std::int32_t i = 0; i < std::ssize(components_.list); ++i) {
      const Component& each = components_.list[i];
      if (is_too_far(each, anchor) && !each.is_degenerate() &&
          !is_speck(each, anchor, of_the_rest, has_floats(shapes)))
        indices_.push_back(i);
    }
  }

  [[nodiscard]] bool empty() const { return indices_.empty(); }

  /// The first chunk is the rest of the mesh, if there is any, and keeps `anchor`.
  std::vector<Chunk> divide(const ShapeSet& shapes, const Vec3& anchor) {
    chunk_of_component_.assign(components_.list.size(), 0);
    bounds_of_chunks_.assign(1, Box{});
    if (!empty()) gather(indices_);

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

 private:
  /// Whether a component is so small that a chunk would not help it, and lies among the rest of the
  /// mesh. It is then taken for a collapsed face. One that lies apart is refused.
  static bool is_speck(const Component& each, const Vec3& anchor, const Box& of_the_rest,
                       bool is_float32) {
    const bool is_among_the_rest =
        !of_the_rest.empty() &&
        of_the_rest.gap_to(each.bounds.centre()) <= largest_component(of_the_rest.diagonal());
    // Its corners are at most 4 steps of float32 apart, and the mesh's frame holds them exactly.
    const bool has_no_shape = is_float32 && each.size <= 0x1p-22 * each.bounds.reach_from({});
    // The top level holds a ray's origin to 48 bits, which leaves fewer than 8 at 2⁴⁰ sizes.
    const bool is_in_range = each.bounds.reach_from(anchor) < LocalFrame::range * each.size;
    if (is_among_the_rest) return has_no_shape || !is_in_range;
    if (is_in_range) return false;
    throw std::invalid_argument("Face " + std::to_string(each.largest_primitive) +
                                " lies over 1e12 times its size from the rest of the mesh, which "
                                "is too far for float32. Give it a world of its own");
  }

  /// Makes one chunk of these components if they fit one frame, or else cuts them in two.
  void gather(std::span<std::int32_t> some) {
    Box bounds;
    double least_size = Box::far;
    for (const std::int32_t index : some) {
      bounds.grow(components_.list[index].bounds);
      least_size = std::min(least_size, components_.list[index].size);
    }
    // The anchor may lie `near_spans` outside the box, and one more for its rounding.
    const double reach = (near_spans + 2) * largest_component(bounds.diagonal());
    if (some.size() > 1 && reach > most_sizes_from_anchor * least_size) {
      const std::size_t cut = sort_and_cut(some);
      gather(some.first(cut));
      gather(some.subspan(cut));
      return;
    }
    if (bounds_of_chunks_.size() > most_chunks) {
      throw std::invalid_argument(
          "The mesh has over 65,536 separate shapes that are too small for float32 at their "
          "distances from each other. Make them larger, or divide them among several meshes");
    }
    for (const std::int32_t index : some) chunk_of_component_[index] = bounds_of_chunks_.size();
    bounds_of_chunks_.push_back(bounds);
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

std::vector<Chunk> find_chunks(const ShapeSet& shapes) {
  const Vec3 own_anchor = frame_of(shapes).anchor;
  Outliers outliers(shapes, own_anchor);
  if (outliers.empty()) return {};
  // A mesh keeps its own origin even if that is far outside it. From its middle, fewer components
  // are too far, and perhaps none.
  const Vec3 anchor = anchor_among(shapes, sample_of(shapes), shapes.bounds());
  if (anchor != own_anchor) outliers = Outliers(shapes, anchor);
  return outliers.divide(shapes, anchor);
}

}  // namespace

LocalFrame frame_of(const ShapeSet& shapes) {
  const std::vector<Shape> sample = sample_of(shapes);
  const LocalFrame frame = LocalFrame::fitted_to(sample);
  if (!has_floats(shapes) || frame.anchor == Vec3{}) return frame;
  return LocalFrame::centred_on(lossless_anchor(frame.anchor, shapes.bounds()), sample);
}

const std::vector<Chunk>& chunks_of(const ShapeSet& shapes) {
  return shapes.chunks.get([&] { return find_chunks(shapes); });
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
