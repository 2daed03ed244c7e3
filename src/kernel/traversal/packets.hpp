/// Packet traversal: a ray in each lane, one box at a time. The packet goes wherever any of its
/// rays must, so it suits rays that run side by side, and scenes with few boxes.
#pragma once

#include "kernel/traversal/job.hpp"

namespace raylane::kernel::RAYLANE_ISA {

template <class Job>
class PacketWalk {
 public:
  /// For the packet that starts at ray `first`, of which at least one is live.
  PacketWalk(const Job& job, int first) : job_(job), first_(first) {
    const Ray<Float> ray = job.packet(first);
    const Vector& d = ray.direction;
    inverse_ = {safe_inverse(d.x), safe_inverse(d.y), safe_inverse(d.z)};
    scaled_origin_ = ray.origin * inverse_;
    octant_ = octant_of(job.direction_of_ray(first + first_lane(job.live(first))));
  }

  RAYLANE_HOT [[gnu::noinline]] void visit(const Node& node, unsigned live) const {
    job_.probe.visit_node(first_, live);
    for (std::uint32_t order = node.order[octant_]; order != 0; order >>= 4) {
      const int child = int(order & 7);
      job_.probe.packet_test(Stage::box, 0, first_, live & job_.live(first_), lanes);
      const unsigned entering = enters(node, child);
      if (entering == 0) continue;
      const Ref ref = node.child[child];
      if (ref.is_node()) {
        visit(job_.geometry.nodes[ref.index()], entering);
      } else {
        test_leaf(job_, ref, first_, first_ + lanes);
      }
    }
  }

 private:
  /// A box is the common part of three slabs.
  [[nodiscard]] unsigned enters(const Node& node, int child) const {
    const auto slab = [&](int axis) {
      const Float &inverse = component(inverse_, axis), &shift = component(scaled_origin_, axis);
      const Float low = Float(node.bounds[axis][0][child]) * inverse - shift;
      const Float high = Float(node.bounds[axis][1][child]) * inverse - shift;
      return Stretch<Float>{min(low, high), max(low, high)};
    };
    const Stretch<Float> ray{Float(0), load<Float>(job_.rays.distance + first_)};
    const Stretch<Float> inside = (slab(0) & slab(1)) & (slab(2) & ray);
    return bits(inside.entry < inside.exit * box_slack);
  }

  const Job& job_;
  Vector inverse_, scaled_origin_;
  int first_, octant_;
};

template <class Job>
void trace_packets(const Job& job, int begin, int end) {
  for (int first = begin; first < end; first += lanes) {
    const unsigned live = job.live(first);
    job.probe.take(Traversal::packets, std::popcount(live));
    if (live != 0) PacketWalk(job, first).visit(job.geometry.nodes[0], live);
  }
}

}  // namespace raylane::kernel::RAYLANE_ISA
