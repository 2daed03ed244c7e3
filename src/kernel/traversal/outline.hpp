/// A tile of rays that share an origin, as rectangles: one for the whole, and one for each packet.
#pragma once

#include "kernel/traversal/footprint.hpp"

namespace raylane::kernel::RAYLANE_ISA {

/// Bit i stands for a tile's packet i.
using PacketSet = std::uint64_t;
inline constexpr int tile_packets = 64, tile_rays = tile_packets * lanes;

/// Up to this many primitives, so few overlap a tile that rectangles for its packets do not pay.
inline constexpr int few_primitives = 32;

template <class Job>
class Outline {
 public:
  /// For the rays from `begin` to `end`, of which one runs along `leader`.
  RAYLANE_HOT Outline(const Job& job, int begin, int end, const Vec3f& leader)
      : view(job.rays.source.position, leader),
        job_(job),
        begin_(begin),
        by_packet_(job.geometry.bounded_count > few_primitives),
        directions_(view.turned(job.rays.direction)) {
    whole_.put(0, padded(across_lanes(by_packet_ ? project_each_packet(end) : project_whole(end))));
  }

  View view;
  PacketSet live = 0;

  [[nodiscard]] int first_ray(int packet) const { return begin_ + packet * lanes; }

  template <class F>
  [[nodiscard]] Footprint<F> whole() const {
    return whole_.template one<F>(0);
  }

  /// Whether all rays point well forwards. If not, the rectangles mean nothing.
  [[nodiscard]] bool is_narrow() const {
    const Footprint<float> all = whole<float>();
    return -all.u_low < widest_slope && all.u_high < widest_slope && -all.v_low < widest_slope &&
           all.v_high < widest_slope;
  }

  /// Those of `packets` whose rectangles overlap one thing's, and that reach as deep.
  [[nodiscard]] PacketSet that_may_hit(PacketSet packets, const Footprints<fan>& things, int thing,
                                       const Strips* strips = nullptr) const {
    if (!by_packet_) return packets;
    PacketSet found = 0;
    for (int first = 0; first < tile_packets; first += lanes) {
      const unsigned group = packets >> first & ((1U << lanes) - 1);
      if (lanes < fan && group == 0) continue;  // A branch pays only where groups are many.
      job_.probe.lanes(Stage::cull, std::popcount(group), lanes, lanes);
      const auto rays = packets_.template several<Float>(first);
      const unsigned beside = strips ? strips->excludes(rays, thing) : 0;
      found |= PacketSet{may_hit(rays, things.one<Float>(thing)) & ~beside} << first;
    }
    return found & packets;
  }

  /// After a hit a packet ends sooner, or has lost rays, and so culls more.
  void shrink(PacketSet packets) {
    for (const int packet : SetBits{by_packet_ ? packets : 0}) {
      if constexpr (Job::query == Query::any) {
        packets_.put(packet, padded(across_lanes(of_rays(first_ray(packet)))));
      } else {
        packets_.depth[packet] = largest(depth_of_rays(first_ray(packet)));
      }
    }
  }

  // The next two are for scenes of more than `few_primitives`.

  /// The mean girth of a live packet's rectangle over the tile's own. It is about 1/8 for a grid of
  /// pixels, and nears 1 when every packet is strewn over the tile.
  [[nodiscard]] float strewn() const {
    float sum = 0;
    for (const int packet : SetBits{live}) sum += girth(packets_.template one<float>(packet));
    return sum / (float(std::popcount(live)) * girth(whole<float>()));
  }

  /// The live packets that are more than `width` across at their far end, or at `depth` if that
  /// is nearer.
  [[nodiscard]] PacketSet wider_than(float width, float depth) const {
    PacketSet wide = 0;
    for (int first = 0; first < tile_packets; first += lanes) {
      const auto rays = packets_.template several<Float>(first);
      wide |= PacketSet{bits(girth(rays) * min(rays.depth, Float(depth)) > Float(2 * width))}
              << first;
    }
    return wide & live;
  }

 private:
  static constexpr float widest_slope = 4;

  Footprint<Float> project_whole(int end) {
    Footprint<Float> all = nothing();
    PacketSet found = 0;
    for (int packet = 0; first_ray(packet) < end; ++packet) {
      all = merged(all, of_rays(first_ray(packet)));
      found |= PacketSet{job_.live(first_ray(packet)) != 0} << packet;
    }
    live = found;
    // Returned by name, `all` would live in memory throughout the loop.
    return {all.u_low, all.u_high, all.v_low, all.v_high, all.depth};
  }

  Footprint<Float> project_each_packet(int end) {
    Footprint<Float> all = nothing();
    for (int packet = 0; packet < tile_packets; packet += lanes) {
      const Footprint<Float> group = merged_by_packet(packet, [&](int each) {
        return first_ray(each) < end ? of_rays(first_ray(each)) : nothing();
      });
      packets_.put(packet, padded(group));
      live |= PacketSet{bits(group.depth > Float(0))} << packet;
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
    const Float forwards = direction.z * view.sign, scale = Float(1) / max(forwards, Float(tiny));
    const Float u = select(forwards > Float(0), direction.x * scale, Float(1 / tiny));
    const Float v = direction.y * scale;
    // An idle ray's rectangle is inside out.
    const Mask is_live = load<Float>(job_.rays.distance + first) > Float(0);
    const Float gap = select(is_live, Float(0), Float(infinity));
    return {u + gap, u - gap, v + gap, v - gap, depth_of_rays(first)};
  }

  [[nodiscard]] Float depth_of_rays(int first) const {
    return load<Float>(job_.rays.distance + first) * box_slack *
           max(abs(load<Float>(directions_.z + first)), Float(tiny));
  }

  const Job& job_;
  int begin_;
  bool by_packet_;
  Vector3<const float*> directions_;  ///< As (u, v, axis).
  Footprints<tile_packets> packets_;
  Footprints<1> whole_;
};

}  // namespace raylane::kernel::RAYLANE_ISA
