/// Tile traversal, for rays that share an origin: up to 256 go down the tree as one rectangle.
/// No ray meets a box. The tile is compared with 8 boxes or primitives at once, each survivor with
/// a whole vector of packets at once, and only the pairs that are left reach a shape's kernel.
#pragma once

#include "kernel/traversal/footprint.hpp"
#include "kernel/traversal/single.hpp"

namespace raylane::kernel::RAYLANE_ISA {

/// A set of packets is one 64-bit word.
inline constexpr int tile_packets = lanes == 1 ? 64 : 256 / lanes;
inline constexpr int tile_rays = tile_packets * lanes;

template <class Job>
class Tile {
 public:
  /// For the rays from `begin` to `end`, of which `leader` is live.
  [[gnu::flatten]] Tile(const Job& job, int begin, int end, int leader)
      : job_(job),
        begin_(begin),
        view_(job.rays.source.position, job.direction_of_ray(leader)),
        directions_(view_.turned(job.rays.direction)),
        octant_(octant_of(job.direction_of_ray(leader))) {
    Footprint<Float> all = nothing();
    for (int packet = 0; packet < tile_packets; packet += lanes) {
      Footprint<Float> group = merged_by_packet(packet, [&](int each) {
        return first_ray(each) < end ? of_rays(first_ray(each)) : nothing();
      });
      // Room for the rounding of u and v, here and in the things' footprints.
      const Float margin(widest_slope * 0x1p-21F);
      group = {group.u_low - margin, group.u_high + margin, group.v_low - margin,
               group.v_high + margin, group.depth};
      packets_.put(packet, group);
      all = merged(all, group);
    }
    whole_.put(0, Footprint<float>{smallest(all.u_low), largest(all.u_high), smallest(all.v_low),
                                   largest(all.v_high), largest(all.depth)});
  }

  /// Whether all rays point well forwards. If not, the tile must not be traced.
  [[nodiscard]] bool is_narrow() const {
    const Footprint<float> all = whole_.template one<float>(0);
    return -all.u_low < widest_slope && all.u_high < widest_slope && -all.v_low < widest_slope &&
           all.v_high < widest_slope;
  }

  /// The mean length of a live packet's rectangle's sides, and that over the tile's own. The ratio
  /// is about 0.2 for a grid of pixels, and nears 1 when every packet is strewn over the tile.
  struct Spread {
    float packet, ratio;
  };
  [[nodiscard]] Spread spread() const {
    const auto girth = [](const auto& f) { return f.u_high - f.u_low + f.v_high - f.v_low; };
    Float sum(0);
    int count = 0;
    for (int packet = 0; packet < tile_packets; packet += lanes) {
      const Float each = girth(packets_.template several<Float>(packet));
      sum += max(each, Float(0));
      count += std::popcount(bits(each > Float(0)));
    }
    const float mean = total(sum) / float(count);
    return {mean / 2, mean / girth(whole_.template one<float>(0))};
  }

  [[nodiscard]] float depth() const { return whole_.depth[0]; }

  void trace() { visit(job_.geometry.nodes[0], ~std::uint64_t{0}); }

 private:
  using Things = Footprints<fan>;
  static constexpr float widest_slope = 4;

  [[gnu::flatten, gnu::noinline]] void visit(const Node& node, std::uint64_t packets) {
    for (const int packet : SetBits{packets & reporting()}) {
      job_.probe.visit_node(first_ray(packet), job_.live(first_ray(packet)));
    }
    Things boxes;
    const unsigned seen =
        cull(boxes, child_count(node), [&](int first) { return view_.of_boxes(node, first); });
    for (auto order = near_to_far(node, octant_, seen); order != 0; order >>= 4) {
      const std::uint64_t entering = packets_that_may_hit(boxes, int(order & 7), packets);
      if (entering == 0) continue;
      const Ref ref = node.child[order & 7];
      if (ref.is_node()) {
        visit(job_.geometry.nodes[ref.index()], entering);
      } else {
        with_leaf(job_.geometry, ref,
                  [&](const auto& leaf) { visit(leaf, ref.count(), entering); });
      }
    }
  }

  template <class S>
  [[gnu::flatten, gnu::noinline]] void visit(const Leaf<S>& leaf, int count, std::uint64_t packets) {
    Things hulls;
    const unsigned seen = cull(hulls, count, [&](int first) {
      return view_.of_hull(Kernel<S>::hull(row_of(leaf, first)));
    });
    const Job job = job_;  // A copy stays in registers.
    std::uint64_t changed = 0;
    for (const int place : SetBits{seen}) {
      const Packed<S, Float> shape = one_of(leaf, place);
      for (const int packet : SetBits{packets_that_may_hit(hulls, place, packets)}) {
        const bool hit = test_packet<S>(job, first_ray(packet), shape, leaf.primitive[place]);
        changed |= std::uint64_t{hit} << packet;
      }
    }
    // Packets that now end sooner cull more.
    for (const int packet : SetBits{changed}) {
      packets_.depth[packet] = largest(depth_of_rays(first_ray(packet)));
    }
  }

  /// Projects `count` things, and returns a bit for each that the tile may hit.
  template <class Project>
  unsigned cull(Things& things, int count, const Project& project) const {
    job_.probe.lanes(Stage::cull, count, fan, width<Row>);
    unsigned seen = 0;
    for (int first = 0; first < fan; first += width<Row>) {
      const Footprint<Row> row = project(first);
      things.put(first, row);
      seen |= may_hit(whole_.template one<Row>(0), row) << first;
    }
    return seen & ((1U << count) - 1);
  }

  /// Those of `packets` whose rectangles overlap one thing's, and that reach as deep.
  [[nodiscard]] std::uint64_t packets_that_may_hit(const Things& things, int thing,
                                                   std::uint64_t packets) const {
    std::uint64_t found = 0;
    for (int first = 0; first < tile_packets; first += lanes) {
      const unsigned group = packets >> first & ((1U << lanes) - 1);
      if (lanes < fan && group == 0) continue;  // A branch pays only where groups are many.
      job_.probe.lanes(Stage::cull, std::popcount(group), lanes, lanes);
      const auto rays = packets_.template several<Float>(first);
      found |= std::uint64_t{may_hit(rays, things.one<Float>(thing))} << first;
    }
    return found & packets;
  }

  static Footprint<Float> nothing() {
    return {Float(infinity), Float(-infinity), Float(infinity), Float(-infinity), Float(idle)};
  }

  /// Each ray as a point. One that points backwards lands far out, and so makes the tile wide.
  [[nodiscard]] Footprint<Float> of_rays(int first) const {
    const Vector direction = load(directions_, first);
    const Float forwards = direction.z * view_.sign, scale = Float(1) / max(forwards, Float(tiny));
    const Float u = select(forwards > Float(0), direction.x * scale, Float(infinity));
    const Float v = direction.y * scale;
    const Mask live = load<Float>(job_.rays.distance + first) > Float(0);
    const Footprint<Float> none = nothing();
    return {select(live, u, none.u_low), select(live, u, none.u_high), select(live, v, none.v_low),
            select(live, v, none.v_high), depth_of_rays(first)};
  }

  [[nodiscard]] Float depth_of_rays(int first) const {
    return load<Float>(job_.rays.distance + first) * box_slack *
           max(abs(load<Float>(directions_.z + first)), Float(tiny));
  }

  /// The packets that exist; only the probe asks.
  [[nodiscard]] std::uint64_t reporting() const {
    std::uint64_t live = 0;
    if constexpr (Job::counting) {
      for (int packet = 0; packet < tile_packets; ++packet) {
        live |= std::uint64_t{packets_.depth[packet] > 0} << packet;
      }
    }
    return live;
  }

  [[nodiscard]] int first_ray(int packet) const { return begin_ + packet * lanes; }

  const Job& job_;
  int begin_;
  View view_;
  Vector3<const float*> directions_;  ///< As (u, v, axis).
  int octant_;
  Footprints<tile_packets> packets_;
  Footprints<1> whole_;
};

}  // namespace raylane::kernel::RAYLANE_ISA
