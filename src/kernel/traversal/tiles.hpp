/// Tile traversal, for rays that share an origin: up to 64 packets go down the tree as one
/// rectangle. No ray meets a box. The tile is compared with 8 boxes or primitives at once, each
/// survivor with a whole vector of packets at once, and only the pairs that are left reach a
/// shape's kernel.
#pragma once

#include "kernel/traversal/outline.hpp"
#include "kernel/traversal/single.hpp"

namespace raylane::kernel::RAYLANE_ISA {

template <class Job>
class Tile {
 public:
  /// For the rays from `begin` to `end`, of which one runs along `leader`.
  Tile(const Job& job, int begin, int end, const Vec3f& leader)
      : outline(job, begin, end, leader), job_(job), octant_(octant_of(leader)) {}

  Outline<Job> outline;

  /// Finishes the packets that pass by the whole tree.
  RAYLANE_HOT void drop_passers_by() {
    Things boxes;
    PacketSet entering = 0;
    for (const int child : SetBits{cull(boxes, job_.geometry.nodes[0])}) {
      entering |= outline.that_may_hit(outline.live, boxes, child);
    }
    report_taken(outline.live & ~entering);
    outline.live = entering;
  }

  void trace() {
    report_taken(outline.live);
    visit(job_.geometry.nodes[0], outline.live);
  }

 private:
  using Things = Footprints<fan>;

  RAYLANE_HOT [[gnu::noinline]] void visit(const Node& node, PacketSet packets) {
    for (const int packet : SetBits{Job::counting ? packets : 0}) {
      job_.probe.visit_node(outline.first_ray(packet), job_.live(outline.first_ray(packet)));
    }
    Things boxes;
    for (const int child : NearToFar(node, octant_, cull(boxes, node))) {
      const PacketSet entering = outline.that_may_hit(packets, boxes, child);
      if (entering == 0) continue;
      const Ref ref = node.child[child];
      if (ref.is_node()) {
        visit(job_.geometry.nodes[ref.index()], entering);
      } else {
        with_leaf(job_.geometry, ref,
                  [&](const auto& leaf) { visit(leaf, ref.count(), entering); });
      }
    }
  }

  template <class S>
  RAYLANE_HOT [[gnu::noinline]] void visit(const Leaf<S>& leaf, int count, PacketSet packets) {
    Things hulls;
    Strips strips;
    constexpr bool is_rod = std::tuple_size_v<decltype(Kernel<S>::hull(row_of(leaf, 0)))> == 2;
    const unsigned seen = cull(hulls, count, [&](int first) {
      const auto hull = Kernel<S>::hull(row_of(leaf, first));
      if constexpr (is_rod) outline.view.put_strips(hull, strips, first);
      return outline.view.of_hull(hull);
    });

    const Job job = job_;  // A copy stays in registers.
    PacketSet changed = 0;
    for (const int place : SetBits{seen}) {
      const Packed<S, Float> shape = one_of(leaf, place);
      const Strips* strip = is_rod ? &strips : nullptr;
      for (const int packet : SetBits{outline.that_may_hit(packets, hulls, place, strip)}) {
        const int first = outline.first_ray(packet);
        // Memory would idle during these tests, so later rays come in now.
        if constexpr (lanes > 1) job.prefetch_after(first);
        changed |= PacketSet{test_packet<S>(job, first, shape, leaf.primitive[place])} << packet;
      }
    }
    outline.shrink(changed);
  }

  /// Projects `count` things, and returns a bit for each that the tile may hit.
  template <class Project>
  unsigned cull(Things& things, int count, const Project& project) const {
    job_.probe.lanes(Stage::cull, count, fan, width<Row>);
    unsigned seen = 0;
    for (int first = 0; first < fan; first += width<Row>) {
      const Footprint<Row> row = project(first);
      things.put(first, row);
      seen |= may_hit(outline.template whole<Row>(), row) << first;
    }
    return seen & ((1U << count) - 1);
  }

  unsigned cull(Things& boxes, const Node& node) const {
    return cull(boxes, child_count(node),
                [&](int first) { return outline.view.of_boxes(node, first); });
  }

  void report_taken(PacketSet packets) const {
    for (const int packet : SetBits{Job::counting ? packets : 0}) {
      job_.probe.take(Traversal::tiles, std::popcount(job_.live(outline.first_ray(packet))));
    }
  }

  const Job& job_;
  int octant_;
};

}  // namespace raylane::kernel::RAYLANE_ISA
