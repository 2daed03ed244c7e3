/// What the traversals report to while a frame is counted. Otherwise they get a null pointer, which
/// they look at once for a loop and not once for a test.
#pragma once

#include "trace/scratch.hpp"

namespace raylane {

/// What a vector instruction's lanes are spent on.
enum class Stage {
  generate,   ///< A lane makes a ray.
  cull,       ///< A lane compares one box or primitive with a tile, or one packet with it.
  box,        ///< A lane tests a ray against a box.
  primitive,  ///< A lane tests a ray against a primitive.
  shade,      ///< A lane finds a hit's normal and colour.
};

/// Why rays went by the traversal that they did.
enum class Reason {
  forced,           ///< The caller chose the traversal, or the thresholds switched the others off.
  beam,             ///< They share a point or a direction, and lie close together: tiles.
  sorted_beam,      ///< The same, once they had been sorted.
  small_triangles,  ///< They are a beam, but their packets are wider than the leaves: streams.
  wide_beam,        ///< They are a beam, but spread too widely to be projected onto one plane.
  split_beam,       ///< They were a beam, but now enter several instances, or a distant one.
  side_by_side,     ///< They are no beam, but their directions are alike: packets.
  diverging,        ///< They are no beam: streams.
  few_primitives,   ///< They diverge, but the tree is too small for its boxes to pay: brute force.
  few_rays,         ///< The call has too few rays to fill a packet: one ray at a time.
};

/// How some rays come to a node or a leaf.
enum class Walk {
  root_check,    ///< Their tile looks at the root, to decide whether it goes down the tree.
  tile,          ///< In a tile.
  last_blocker,  ///< Their tile tries the leaf that stopped most of the last tile's rays.
  hand_over,     ///< Their tile gives them to a stream that starts here.
  join_stream,   ///< They are queued for the stream that starts at the root.
  packet,        ///< As a packet, with a ray in each lane.
  stream,        ///< In a stream.
  interleaved,   ///< In the interleaved traversal.
  single,        ///< One ray at a time.
};

/// What becomes of a hit that is nearer than the ray's best.
enum class HitFate {
  kept,
  hole,     ///< The triangle's alpha mask has a hole there.
  refused,  ///< The HitFilter lets the ray go on.
};

/// Rays are known by their index in the span. Bit i of `live` stands for ray `first` + i.
class Probe {
 public:
  virtual ~Probe() = default;

  /// A packet, a ray in each lane, meets one box or one primitive of the given type.
  [[gnu::cold]] virtual void packet_test(Stage stage, int type, int first, unsigned live,
                                         int lanes) = 0;
  /// One ray meets `busy` boxes or primitives, one in each lane.
  [[gnu::cold]] virtual void ray_test(Stage stage, int type, int ray, int busy, int lanes) = 0;
  /// Work that belongs to no one ray: `lanes` in all, in vectors of `width`.
  [[gnu::cold]] virtual void lanes(Stage stage, int busy, int lanes, int width) = 0;
  [[gnu::cold]] virtual void visit_node(int first, unsigned live) = 0;
  /// A traversal takes these rays from the root of a bottom-level tree. A ray is taken once for
  /// each instance that it enters.
  [[gnu::cold]] virtual void take(Traversal traversal, Reason reason, int first, unsigned live) = 0;
  /// A tile hands these rays, which it has taken, to a stream for one subtree. It may do so again.
  [[gnu::cold]] virtual void hand_over(int /*first*/, unsigned /*live*/) {}
  /// From now on the rays have been sorted: see RaySpan::sorted_from. Null ends that.
  [[gnu::always_inline]] void renumber(const kernel::Entry* sorted_from, int run_length) {
    sorted_from_ = sorted_from;
    run_length_ = run_length;
  }
  /// From now on the rays are within instances: after any renumbering, ray i stands for the top
  /// level's ray `entries[i].ray`. Null ends that.
  [[gnu::always_inline]] void redirect(const kernel::Entry* entries) { entries_ = entries; }

  // For a probe that follows some rays through the trees. The span says whose rays these are. Its
  // `visit` is null in the top level, where a leaf is an instance.

  [[gnu::cold]] virtual void arrive(const kernel::RaySpan& /*rays*/, int /*first*/,
                                    unsigned /*live*/, Walk /*walk*/, bvh::Ref /*at*/) {}
  /// A packet is tested against the primitive at `place` of the leaf that it has arrived at.
  [[gnu::cold]] virtual void test_place(const kernel::RaySpan& /*rays*/, int /*first*/,
                                        unsigned /*live*/, int /*place*/) {}
  [[gnu::cold]] virtual void hit(const kernel::RaySpan& /*rays*/, int /*ray*/,
                                 std::int32_t /*primitive*/, float /*t*/, HitFate /*fate*/) {}

 protected:
  /// A ray's index in the top level's span. It undoes sorting, and the entry into instances.
  [[nodiscard]] int top_level_index(int ray) const {
    const int unsorted = kernel::index_before_sorting(sorted_from_, run_length_, ray);
    return entries_ ? entries_[unsorted].ray : unsorted;
  }

 private:
  const kernel::Entry *sorted_from_ = nullptr, *entries_ = nullptr;
  int run_length_ = 1;
};

}  // namespace raylane
