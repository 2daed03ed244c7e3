/// Tile traversal, for rays that share an origin: up to 64 packets go down the tree as one
/// rectangle. No ray meets a box. The tile is compared with 8 boxes or primitives at once, each
/// survivor with a whole vector of packets at once, and only the pairs that are left reach a
/// shape's kernel.
#pragma once

#include "kernel/traversal/footprint.hpp"
#include "kernel/traversal/single.hpp"

namespace raylane::kernel::RAYLANE_ISA {

/// A set of packets is one 64-bit word.
inline constexpr int tile_packets = 64;
inline constexpr int tile_rays = tile_packets * lanes;

/// Up to this many primitives, so few overlap a tile that rectangles for its packets do not pay.
inline constexpr int few_primitives = 32;

template <class Job>
class Tile {
 public:
  /// For the rays from `begin` to `end`, of which `leader` is live.
  RAYLANE_HOT Tile(const Job& job, int begin, int end, int leader)
      : job_(job),
        begin_(begin),
        view_(job.rays.source.position, job.direction_of_ray(leader)),
        directions_(view_.turned(job.rays.direction)),
        octant_(octant_of(job.direction_of_ray(leader))),
        by_packet_(job.geometry.bounded_count > few_primitives) {
    const Footprint<Float> all = by_packet_ ? project_each_packet(end) : project_whole(end);
    whole_.put(0, padded(across_lanes(all)));
  }

  /// Whether all rays point well forwards. If not, the tile must not be traced.
  [[nodiscard]] bool is_narrow() const {
    const Footprint<float> all = whole_.template one<float>(0);
    return -all.u_low < widest_slope && all.u_high < widest_slope && -all.v_low < widest_slope &&
           all.v_high < widest_slope;
  }

  /// The mean girth of a live packet's rectangle over the tile's own. It is about 1/8 for a grid of
  /// pixels, and nears 1 when every packet is strewn over the tile.
  [[nodiscard]] float strewn() const {
    Float sum(0);
    for (int packet = 0; packet < tile_packets; packet += lanes) {
      sum += max(girth(packets_.template several<Float>(packet)), Float(0));
    }
    return total(sum) / (float(std::popcount(live_)) * girth(whole_.template one<float>(0)));
  }

  /// Leaves out the packets that are more than `width` across at their far end, or at `depth` if
  /// they have none, and returns a bit for each.
  std::uint64_t shed(float width, float depth) {
    std::uint64_t wide = 0;
    for (int packet = 0; packet < tile_packets; packet += lanes) {
      const auto rays = packets_.template several<Float>(packet);
      const Float end = select(rays.depth < Float(infinity), rays.depth, Float(depth));
      wide |= std::uint64_t{bits(girth(rays) * end > Float(2 * width))} << packet;
    }
    wide &= live_;
    // Too few would be left to share the way down the tree.
    if (2 * std::popcount(wide) > std::popcount(live_)) wide = live_;
    live_ &= ~wide;
    return wide;
  }

  [[nodiscard]] std::uint64_t live() const { return live_; }

  void trace() {
    for (const int packet : SetBits{Job::counting ? live_ : 0}) {
      job_.probe.take(Traversal::tiles, std::popcount(job_.live(first_ray(packet))));
    }
    visit(job_.geometry.nodes[0], live_);
  }

 private:
  using Things = Footprints<fan>;
  static constexpr float widest_slope = 4;

  RAYLANE_HOT [[gnu::noinline]] void visit(const Node& node, std::uint64_t packets) {
    for (const int packet : SetBits{Job::counting ? packets : 0}) {
      job_.probe.visit_node(first_ray(packet), job_.live(first_ray(packet)));
    }
    Things boxes;
    const unsigned seen =
        cull(boxes, child_count(node), [&](int first) { return view_.of_boxes(node, first); });

    for (const int child : NearToFar(node, octant_, seen)) {
      const std::uint64_t entering = packets_that_may_hit(boxes, child, packets);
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
  RAYLANE_HOT [[gnu::noinline]] void visit(const Leaf<S>& leaf, int count, std::uint64_t packets) {
    Things hulls;
    Strips strips;
    constexpr bool is_rod = std::tuple_size_v<decltype(Kernel<S>::hull(row_of(leaf, 0)))> == 2;
    const unsigned seen = cull(hulls, count, [&](int first) {
      const auto hull = Kernel<S>::hull(row_of(leaf, first));
      if constexpr (is_rod) view_.put_strips(hull, strips, first);
      return view_.of_hull(hull);
    });
    const Job job = job_;  // A copy stays in registers.

    std::uint64_t changed = 0;
    for (const int place : SetBits{seen}) {
      const Packed<S, Float> shape = one_of(leaf, place);
      const Strips* strip = is_rod ? &strips : nullptr;
      for (const int packet : SetBits{packets_that_may_hit(hulls, place, packets, strip)}) {
        // Memory would idle during these tests, so later rays come in now.
        if constexpr (lanes > 1) job.prefetch_after(first_ray(packet));
        const bool hit = test_packet<S>(job, first_ray(packet), shape, leaf.primitive[place]);
        changed |= std::uint64_t{hit} << packet;
      }
    }
    for (const int packet : SetBits{by_packet_ ? changed : 0}) shrink(packet);
  }

  /// After a hit a packet ends sooner, or has lost rays, and so culls more.
  void shrink(int packet) {
    if constexpr (Job::query == Query::any) {
      packets_.put(packet, padded(across_lanes(of_rays(first_ray(packet)))));
    } else {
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
                                                   std::uint64_t packets,
                                                   const Strips* strips = nullptr) const {
    if (!by_packet_) return packets;
    std::uint64_t found = 0;
    for (int first = 0; first < tile_packets; first += lanes) {
      const unsigned group = packets >> first & ((1U << lanes) - 1);
      if (lanes < fan && group == 0) continue;  // A branch pays only where groups are many.
      job_.probe.lanes(Stage::cull, std::popcount(group), lanes, lanes);
      const auto rays = packets_.template several<Float>(first);
      const unsigned beside = strips ? strips->excludes(rays, thing) : 0;
      found |= std::uint64_t{may_hit(rays, things.one<Float>(thing)) & ~beside} << first;
    }
    return found & packets;
  }

  Footprint<Float> project_whole(int end) {
    Footprint<Float> all = nothing();
    std::uint64_t live = 0;
    for (int packet = 0; first_ray(packet) < end; ++packet) {
      all = merged(all, of_rays(first_ray(packet)));
      live |= std::uint64_t{job_.live(first_ray(packet)) != 0} << packet;
    }
    live_ = live;
    return {all.u_low, all.u_high, all.v_low, all.v_high, all.depth};
  }

  Footprint<Float> project_each_packet(int end) {
    Footprint<Float> all = nothing();
    for (int packet = 0; packet < tile_packets; packet += lanes) {
      const Footprint<Float> group = merged_by_packet(packet, [&](int each) {
        return first_ray(each) < end ? of_rays(first_ray(each)) : nothing();
      });
      packets_.put(packet, padded(group));
      live_ |= std::uint64_t{bits(group.depth > Float(0))} << packet;
      all = merged(all, group);
    }
    return all;
  }

  /// With room for the rounding of u and v, here and in the things' footprints.
  template <class F>
  static Footprint<F> padded(const Footprint<F>& f) {
    const F margin(widest_slope * 0x1p-21F);
    return {f.u_low - margin, f.u_high + margin, f.v_low - margin, f.v_high + margin, f.depth};
  }

  static Footprint<Float> nothing() {
    return {Float(infinity), Float(-infinity), Float(infinity), Float(-infinity), Float(idle)};
  }

  /// Each ray as a point. One that points backwards lands far out, and so makes the tile wide.
  [[nodiscard]] Footprint<Float> of_rays(int first) const {
    const Vector direction = load(directions_, first);
    const Float forwards = direction.z * view_.sign, scale = Float(1) / max(forwards, Float(tiny));
    const Float u = select(forwards > Float(0), direction.x * scale, Float(1 / tiny));
    const Float v = direction.y * scale;
    // An idle ray's rectangle is inside out.
    const Float gap =
        select(load<Float>(job_.rays.distance + first) > Float(0), Float(0), Float(infinity));
    return {u + gap, u - gap, v + gap, v - gap, depth_of_rays(first)};
  }

  [[nodiscard]] Float depth_of_rays(int first) const {
    return load<Float>(job_.rays.distance + first) * box_slack *
           max(abs(load<Float>(directions_.z + first)), Float(tiny));
  }

  [[nodiscard]] int first_ray(int packet) const { return begin_ + packet * lanes; }

  const Job& job_;
  int begin_;
  View view_;
  Vector3<const float*> directions_;  ///< As (u, v, axis).
  int octant_;
  bool by_packet_;
  std::uint64_t live_ = 0;
  Footprints<tile_packets> packets_;
  Footprints<1> whole_;
};

}  // namespace raylane::kernel::RAYLANE_ISA
