/// Tile traversal: frustum culling for a beam, after Reshetov et al., "Multi-Level Ray Tracing
/// Algorithm" (2005) and Fuetterling et al. (2015). A tile is up to 64 packets. Seen along the beam
/// it is a rectangle, and it goes down the tree as one. No ray needs a slab test. At a
/// node, the tile's frustum is compared with all 8 boxes at once. Each box that is left is then
/// compared with the rectangles of a whole vector of packets at once, and only the packets that
/// overlap it go on. tile_leaves.hpp does the same for primitives.
///
/// It wins where a triangle covers several rays. Where the triangles in a box are small beside a
/// packet's rectangle, most of them lie between its rays. The tile would visit all of those, while
/// a stream visits only what its rays meet. So at such a box, the packet is handed over to a
/// stream.
#pragma once

#include "trace/traversal/streams.hpp"
#include "trace/traversal/tile_leaves.hpp"

namespace raylane::kernel::RAYLANE_ISA {

template <Query Q, bool Parallel>
class Tile {
 public:
  /// `bounds` fits its view, and `leader` is the direction of one of its rays.
  Tile(const Job<Q>& job, TileBounds<Q, Parallel>& bounds, const Vec3f& leader, bool hands_over)
      : job_(job),
        bounds_(bounds),
        frustum_(bounds.view, bounds.template whole<float>(), bounds.least_depth()),
        stream_(job),
        octant_(octant_of(leader * bounds.view.travel_sign)),
        hands_over_(hands_over) {}

  /// For Query::any: the leaf that finished most packets, if any did.
  Ref best_blocker = finished;

  /// What stopped the last tile's rays may well stop these, and spare them the tree.
  void try_blocker(Ref leaf) {
    if (job_.probe) return try_blocker_and_report(leaf);
    visit_leaf(leaf, bounds_.live, Expect::hits);
  }

  /// Retires the packets that miss every child of the root. Returns those that would be handed over
  /// to a stream at every child that they enter.
  RAYLANE_HOT PacketSet cull_at_root() {
    const Children children = cull(job_.geometry.tree.root, bounds_.live);
    PacketSet entering = 0, staying = 0;
    for (int i = 0; i < children.count; ++i) {
      const int child = children.places[i];
      const PacketSet packets = that_may_hit(bounds_.live, children, child);
      entering |= packets;
      staying |= packets & ~too_wide(packets, children, child);
    }
    if (job_.probe) {
      report_arrival(Walk::root_check, job_.geometry.tree.root, bounds_.live);
      report_taken(bounds_.live & ~entering);
    }
    bounds_.live = entering;
    return entering & ~staying;
  }

  void trace() {
    if (job_.probe) report_taken(bounds_.live);
    if (bounds_.live != 0) visit(job_.geometry.tree.root, bounds_.live);
    stream_.finish();
  }

 private:
  /// A node's children as the tile sees them.
  struct Children {
    ProjectedBoundsArray<fan> boxes;
    float width_limit[fan];    ///< A packet with a larger half perimeter is handed over.
    std::int32_t places[fan];  ///< Of the `count` within the frustum, from near to far.
    int count;
    unsigned finely_divided;  ///< A bit for each child that the widest packet is too wide for.
  };

  RAYLANE_HOT [[gnu::noinline]] void visit(Ref top, PacketSet packets) {
    if (job_.probe) {
      report_arrival(Walk::tile, top, packets);
      for (const int packet : SetBits{packets})
        job_.probe->visit_node(bounds_.first_ray(packet), job_.live(bounds_.first_ray(packet)));
    }
    const Children children = cull(top, packets);
    const Node& node = job_.geometry.node(top);
    for (int i = 0; i < children.count; ++i) {
      const Ref ref = node.child[children.places[i]];
      job_.prefetch(ref);
      __builtin_prefetch(&job_.geometry.tree.relative_leaf_size[ref.is_node() ? ref.index() : 0]);
    }
    for (int i = 0; i < children.count; ++i) {
      const int child = children.places[i];
      const Ref ref = node.child[child];
      PacketSet entering = that_may_hit(packets & bounds_.live, children, child);
      if (entering == 0) continue;
      if (const PacketSet wide = too_wide(entering, children, child); wide != 0) {
        hand_over(wide, children.boxes.template one<Float>(child), ref);
        entering &= ~wide;
        if (entering == 0) continue;
      }
      if (ref.is_node()) {
        visit(ref, entering);
      } else {
        if (job_.probe) report_arrival(Walk::tile, ref, entering);
        visit_leaf(ref, entering, Q == Query::any ? Expect::misses : Expect::hits);
      }
    }
  }

  void visit_leaf(Ref ref, PacketSet packets, Expect expect) {
    with_leaf(job_.geometry, ref, [&](const auto& leaf) {
      bounds_.shrink(test_tile(job_, bounds_, leaf, ref.count(), packets, expect));
    });
    const int blocked = std::popcount(packets & ~bounds_.live);
    if (Q == Query::any && blocked > most_blocked_) {
      most_blocked_ = blocked;
      best_blocker = ref;
    }
  }

  /// The rays of `packets` that may enter `box` go down from `node` as a stream. Ray i of the tile
  /// has place i in `scratch.single`.
  void hand_over(PacketSet packets, const ProjectedBounds<Float>& box, Ref node) {
    for (const int packet : SetBits{packets & ~loaded_})
      load_packet(job_, bounds_.first_ray(packet), job_.scratch.single + packet * lanes);
    loaded_ |= packets;
    for (const int packet : SetBits{packets}) {
      // The tile may have found hits since the packet was loaded.
      const float* distance = job_.rays.distance + bounds_.first_ray(packet);
      SingleRay* rays = job_.scratch.single + packet * lanes;
      for (int lane = 0; lane < lanes; ++lane) rays[lane].distance = distance[lane];
      const unsigned entering =
          bits(overlap<Parallel>(bounds_.padded(bounds_.of_rays(packet)), box));
      if (job_.probe) {
        job_.probe->hand_over(bounds_.first_ray(packet), entering);
        job_.probe->arrive(job_.rays, bounds_.first_ray(packet), entering, Walk::hand_over, node);
      }
      stream_.add(packet * lanes, entering);
    }
    stream_.descend_by_octant(node);
  }

  [[nodiscard]] Children cull(Ref top, PacketSet packets) const {
    if (job_.probe) job_.probe->lanes(Stage::cull, top.count(), fan, width<Row>);
    const Node& node = job_.geometry.node(top);
    const float* relative_leaf_size = job_.geometry.tree.relative_leaf_size[top.index()].data();
    const float allowance = width_allowance(top, packets);
    Children children;
    children.finely_divided = 0;
    MaskOf<Row> seen[rows];
    for (int first = 0; first < fan; first += width<Row>) {
      const ProjectedBounds<Row> boxes = frustum_.of_boxes(node, first);
      children.boxes.put(first, boxes);
      // This also rejects a box outside the frustum, whose `depth_min` is infinite.
      seen[first / width<Row>] = boxes.depth_min < bounds_.template whole<Row>().depth_max;
      if (!hands_over_) continue;
      const Row widest = half_perimeter(boxes) * load<Row>(relative_leaf_size + first) * allowance;
      store(children.width_limit + first, widest);
      children.finely_divided |= bits(widest < Row(bounds_.widest_packet)) << first;
    }
    const Selection selection(node.order[octant_].digits, seen);
    selection.list(children.places);
    children.count = selection.count;
    return children;
  }

  /// How many times as wide as a box's typical leaf a packet may look, and still stay in the tile.
  /// Both are half perimeters in the view. A wider packet covers more leaves than its rays would
  /// meet in a stream. The thresholds are for 8 lanes. A packet of more may be wider by
  /// √(lanes / 8), and then covers as many leaves for each ray.
  [[nodiscard]] float width_allowance(Ref top, PacketSet packets) const {
    const int sharing = min(std::popcount(packets), thresholds.packets_for_full_width);
    const float at_root = top == job_.geometry.tree.root ? thresholds.share_of_width_at_root : 1;
    return allowance_per_packet_ * float(sharing) * at_root;
  }

  [[nodiscard]] PacketSet too_wide(PacketSet packets, const Children& children, int child) const {
    if ((children.finely_divided >> child & 1) == 0) return 0;
    const Float widest(children.width_limit[child]);
    return bounds_.where(
        packets, [&](const ProjectedBounds<Float>& rays) { return half_perimeter(rays) > widest; });
  }

  [[nodiscard]] PacketSet that_may_hit(PacketSet packets, const Children& children,
                                       int child) const {
    const ProjectedBounds<Float> box = children.boxes.template one<Float>(child);
    return bounds_.where(
        packets, [&](const ProjectedBounds<Float>& rays) { return overlap<Parallel>(rays, box); });
  }

  [[gnu::cold, gnu::noinline]] void report_arrival(Walk walk, Ref at, PacketSet packets) const {
    for (const int packet : SetBits{packets})
      job_.report_arrival(walk, at, bounds_.first_ray(packet), bounds_.first_ray(packet + 1));
  }

  [[nodiscard]] Reason reason() const {
    return job_.rays.sorted_from ? Reason::sorted_beam : Reason::beam;
  }

  void report_taken(PacketSet packets) const {
    for (const int packet : SetBits{packets}) {
      const int first = bounds_.first_ray(packet);
      job_.probe->take(Traversal::tiles, reason(), first, job_.live(first));
    }
  }

  /// The rays that the leaf stops go no further, so they count as the tile's. The others may yet be
  /// taken by another traversal.
  [[gnu::cold]] void try_blocker_and_report(Ref leaf) {
    const PacketSet packets = bounds_.live;
    report_arrival(Walk::last_blocker, leaf, packets);
    unsigned live_before[tile_packets];
    for (const int packet : SetBits{packets})
      live_before[packet] = job_.live(bounds_.first_ray(packet));
    visit_leaf(leaf, packets, Expect::hits);
    for (const int packet : SetBits{packets}) {
      const int first = bounds_.first_ray(packet);
      job_.probe->take(Traversal::tiles, reason(), first, live_before[packet] & ~job_.live(first));
    }
  }

  const Job<Q>& job_;
  TileBounds<Q, Parallel>& bounds_;
  Frustum<Parallel> frustum_;
  Stream<Q> stream_;
  PacketSet loaded_ = 0;  ///< The packets whose rays are in `scratch.single`.
  int octant_, most_blocked_ = 0;
  bool hands_over_;
  float allowance_per_packet_ = thresholds.widest_packet_in_leaves * __builtin_sqrtf(lanes / 8.0F) /
                                float(thresholds.packets_for_full_width);
};

}  // namespace raylane::kernel::RAYLANE_ISA
