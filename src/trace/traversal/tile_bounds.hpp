/// A tile's rays as the view sees them: (u, v) for each ray, projected bounds for each packet, and
/// projected bounds for the whole.
#pragma once

#include "trace/traversal/view.hpp"

namespace raylane::kernel::RAYLANE_ISA {

/// Bit i stands for a tile's packet i.
using PacketSet = std::uint64_t;
inline constexpr int tile_packets = 64, tile_rays = tile_packets * lanes;

/// Packets are culled with one in each lane, so a vector holds `lanes` consecutive packets. This
/// counts the vectors that hold any of `packets`.
inline int count_vectors(PacketSet packets) {
  constexpr PacketSet first_of_each_vector = ~PacketSet{0} / ((PacketSet{1} << lanes) - 1);
  for (int shift = 1; shift < lanes; shift *= 2) packets |= packets >> shift;
  return std::popcount(packets & first_of_each_vector);
}

template <Query Q, bool Parallel>
class TileBounds {
 public:
  /// For the rays from `begin` to `end`, of which `leader` is live.
  RAYLANE_HOT TileBounds(const Job<Q>& job, const Beam& beam, int begin, int end, int leader)
      : view(beam, job.direction_of(leader)),
        job_(job),
        begin_(begin),
        by_packet_(job.geometry.bounded_count > thresholds.few_primitives ||
                   !std::get<Types::index<Triangle>>(job.geometry.leaves).empty()),
        origins_(view.permuted(job.rays.origin)),
        directions_(view.permuted(job.rays.direction)) {
    const ProjectedBounds<float> all =
        padded(across_lanes(by_packet_ ? project_each_packet(end) : project_whole(end)));
    whole_.put(0, all);
    if (!Parallel) steepness = 1 + max(-all.u_low, all.u_high) + max(-all.v_low, all.v_high);
  }

  View<Parallel> view;
  PacketSet live = 0;
  float widest_packet = 0;  ///< The largest half perimeter of a packet's rectangle.
  float steepness = 3;      ///< No direction's |u| + |v| + 1 is more. Rounding errors grow by it.
  alignas(64) float u[tile_rays], v[tile_rays];  ///< Of each ray.
  /// For Query::any, the depth of one end of each ray: in perspective the end that is farther from
  /// the apex, and in a parallel view the origin. For a shadow ray, that end lies on a surface.
  alignas(64) float depth[Q == Query::any ? tile_rays : 1];

  [[nodiscard]] int first_ray(int packet) const { return begin_ + packet * lanes; }

  template <class F>
  [[nodiscard]] ProjectedBounds<F> whole() const {
    return whole_.template one<F>(0);
  }

  /// No ray has a hit at a lesser depth than this.
  [[nodiscard]] float least_depth() const {
    const bool has_t_min = job_.rays.t_min || job_.rays.source.t_min > 0;
    if (!has_t_min || view.travel_sign < 0) return Parallel ? whole<float>().depth_min : 0;
    Float least(infinity);
    for (const int packet : SetBits{live}) {
      const int first = first_ray(packet);
      const Float depth_per_t = abs(load<Float>(directions_.z + first));
      const Float depth =
          of_rays(packet).depth_min + job_.t_min(first) * depth_per_t / job_.box_slack;
      least = min(least, select(mask_of(job_.live(first)), depth, least));
    }
    return Parallel ? smallest(least) - view.apex_error : smallest(least);
  }

  /// Whether all rays point well forwards. If not, the bounds mean nothing.
  [[nodiscard]] bool fits_view() const { return steepness < steepest; }

  template <class F>
  [[nodiscard]] ProjectedBounds<F> of_packet(int packet) const {
    return packets_.template one<F>(packet);
  }

  /// Calls `visit(bounds, first, chosen)` for each vector of packets that has any of `packets`.
  template <class Visit>
  void for_each_vector(PacketSet packets, const Visit& visit) const {
    constexpr PacketSet one_vector = (PacketSet{1} << lanes) - 1;
    while (packets != 0) {
      const int first = std::countr_zero(packets) / lanes * lanes;
      visit(packets_.template several<Float>(first), first,
            unsigned(packets >> first & one_vector));
      packets &= ~(one_vector << first);
    }
  }

  /// Those of `packets` for whose bounds `test` holds.
  template <class Test>
  [[nodiscard]] PacketSet where(PacketSet packets, const Test& test) const {
    if (!by_packet_) return packets;
    if (job_.probe) report_culls(packets);
    PacketSet found = 0;
    const auto test_vector = [&](const ProjectedBounds<Float>& rays, int first) {
      found |= PacketSet{bits(test(rays))} << first;
    };
    if constexpr (tests_every_packet) {
#pragma GCC unroll 8
      for (int first = 0; first < tile_packets; first += lanes)
        test_vector(packets_.template several<Float>(first), first);
    } else {
      for_each_vector(packets, [&](const ProjectedBounds<Float>& rays, int first,
                                   unsigned /*chosen*/) { test_vector(rays, first); });
    }
    return found & packets;
  }

  /// Each ray of a packet as a point. An idle ray's bounds are empty: `gap` is infinite.
  [[nodiscard]] ProjectedBounds<Float> of_rays(int packet) const {
    const Float at_u = load<Float>(u + packet * lanes), at_v = load<Float>(v + packet * lanes);
    const int first = first_ray(packet);
    const Float distance = load<Float>(job_.rays.distance + first);
    const Float gap = select(distance > Float(0), Float(0), Float(infinity));
    const Float depth_per_t = max(abs(load<Float>(directions_.z + first)), Float(tiny));
    Float depth_min(0), depth_max = distance * job_.box_slack * depth_per_t;
    // A ray that runs towards the apex covers the depths from 0 to that of its origin.
    if (Parallel || view.travel_sign < 0) {
      const Float start = (load<Float>(origins_.z + first) - view.apex.z) * view.sign;
      if constexpr (Parallel) depth_min = start + gap;
      depth_max = (Parallel ? start + depth_max : start * job_.box_slack) + view.apex_error;
    }
    return {at_u + gap, at_u - gap, at_v + gap, at_v - gap, depth_min, depth_max - gap};
  }

  /// Widens the bounds to allow for rounding. In perspective, a ray's u has 4 roundings: those of
  /// two components of its direction, an inverse and a product. The u of a box or a primitive has 4
  /// as well: two differences, an inverse and a product. Both values are below `steepest`. For
  /// parallel rays, the apex error covers the same.
  template <class F>
  [[nodiscard]] ProjectedBounds<F> padded(const ProjectedBounds<F>& f) const {
    const F margin(Parallel ? view.apex_error : steepest * roundings(8));
    return {f.u_low - margin,
            f.u_high + margin,
            f.v_low - margin,
            f.v_high + margin,
            Parallel ? f.depth_min - margin : F(0),
            f.depth_max};
  }

  /// After a hit a packet ends sooner, or has lost rays, and so culls more.
  void shrink(PacketSet packets) {
    if constexpr (Q == Query::any) {
      for (const int packet : SetBits{packets}) {
        live &= ~(PacketSet{job_.live(first_ray(packet)) == 0} << packet);
        packets_.u_low[packet] = infinity;  // Empty, unless it is still live and refitted below.
      }
    }
    if (!by_packet_) return;
    for (const int packet : SetBits{packets & live}) {
      if constexpr (Q == Query::any) {
        packets_.put(packet, padded(across_lanes(of_rays(packet))));
      } else {
        packets_.depth_max[packet] = largest(of_rays(packet).depth_max);
      }
    }
  }

  /// The mean size of a live packet's rectangle over the tile's own. It is about 1/10 for a square
  /// of pixels, and nears 1 when every packet is spread over the whole tile.
  [[nodiscard]] float scatter() const {
    Float sum(0);
    for_each_vector(live, [&](const ProjectedBounds<Float>& rays, int /*first*/, unsigned chosen) {
      sum += select(mask_of(chosen), max(half_perimeter(rays), Float(0)), Float(0));
    });
    return total(sum) / (float(std::popcount(live)) * half_perimeter(whole<float>()));
  }

  /// Whether the rays come in straight lines, as a picture's rows do. The eighth ray is then 7
  /// steps from the first; in a block of 4 × 2 rays it is 3 + 1.
  [[nodiscard]] bool is_in_rows(int count) const {
    int votes = 0;
    for (int ray = 0; ray + 8 <= count; ray += tile_rays / 8) {
      const auto apart = [&](int other) {
        return abs(u[ray + other] - u[ray]) + abs(v[ray + other] - v[ray]);
      };
      votes += abs(apart(7) - 7 * apart(1)) < apart(1) ? 1 : -1;
    }
    return votes > 0;
  }

 private:
  /// The most `steepness` that a tile may have. It is at most 3 for the rays through one face of a
  /// cube around the apex, so this leaves room for a tile that straddles two faces.
  static constexpr float steepest = 6;

  /// Where all of a tile's packets fit in 8 vectors, testing them all is quicker than a loop over
  /// the vectors in use, whose end is mispredicted. That makes camera rays 1.01 to 1.05 times as
  /// fast.
  static constexpr bool tests_every_packet = tile_packets / lanes <= 8;

  void report_culls(PacketSet packets) const {
    const int all_lanes = tests_every_packet ? tile_packets : count_vectors(packets) * lanes;
    job_.probe->lanes(Stage::cull, std::popcount(packets), all_lanes, lanes);
  }

  ProjectedBounds<Float> project(int packet) {
    const int first = first_ray(packet);
    if constexpr (Parallel) {
      const Vector start = view.of_point(load(origins_, first));
      store(u + packet * lanes, start.x);
      store(v + packet * lanes, start.y);
    } else {
      // A ray that points backwards lands far out, and so the tile does not fit the view.
      const Vector direction = load(directions_, first);
      const Float forwards = direction.z * (view.sign * view.travel_sign);
      const Float scale = Float(view.travel_sign) / max(forwards, Float(tiny));
      store(u + packet * lanes, select(forwards > Float(0), direction.x * scale, Float(1 / tiny)));
      store(v + packet * lanes, direction.y * scale);
    }
    const ProjectedBounds<Float> rays = of_rays(packet);
    if constexpr (Q == Query::any)
      store(depth + packet * lanes, Parallel ? rays.depth_min : rays.depth_max);
    return rays;
  }

  ProjectedBounds<Float> project_whole(int end) {
    ProjectedBounds<Float> all = empty_bounds<Float>();
    PacketSet found = 0;
    for (int packet = 0; first_ray(packet) < end; ++packet) {
      all = merged(all, project(packet));
      found |= PacketSet{job_.live(first_ray(packet)) != 0} << packet;
    }
    live = found;
    // Returned by name, `all` would live in memory throughout the loop.
    return {all.u_low, all.u_high, all.v_low, all.v_high, all.depth_min, all.depth_max};
  }

  ProjectedBounds<Float> project_each_packet(int end) {
    ProjectedBounds<Float> all = empty_bounds<Float>();
    Float widest(0);
    int packet = 0;
    for (; first_ray(packet) < end; packet += lanes) {
      const ProjectedBounds<Float> of_packets = merged_by_packet(packet, [&](int each) {
        return first_ray(each) < end ? project(each) : empty_bounds<Float>();
      });
      packets_.put(packet, padded(of_packets));
      live |= PacketSet{bits(of_packets.u_low <= of_packets.u_high)} << packet;
      all = merged(all, of_packets);
      widest = max(widest, half_perimeter(of_packets));
    }
    for (; packet < tile_packets; packet += lanes) packets_.put(packet, empty_bounds<Float>());
    widest_packet = largest(widest);
    return all;
  }

  const Job<Q>& job_;
  int begin_;
  bool by_packet_;  ///< Or else only the whole tile has bounds, and no packet is ever culled.
  Vector3<const float*> origins_, directions_;  ///< With their axes permuted.
  ProjectedBoundsArray<tile_packets> packets_;
  ProjectedBoundsArray<1> whole_;
};

}  // namespace raylane::kernel::RAYLANE_ISA
