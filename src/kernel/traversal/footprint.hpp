/// The view from a shared origin along one axis. Dividing by the depth along that axis makes each
/// ray a point (u, v), so that a packet, a box or a primitive covers a rectangle.
#pragma once

#include "kernel/traversal/job.hpp"

namespace raylane::kernel::RAYLANE_ISA {

/// For rays, `depth` is the farthest that any still goes. For a thing, it is its nearest point's.
template <class F>
struct Footprint {
  F u_low, u_high, v_low, v_high, depth;
};

/// Footprints as a structure of arrays.
template <int Count>
struct alignas(64) Footprints {
  float u_low[Count], u_high[Count], v_low[Count], v_high[Count], depth[Count];

  template <class F>
  [[nodiscard]] Footprint<F> several(int first) const {
    return {load<F>(u_low + first), load<F>(u_high + first), load<F>(v_low + first),
            load<F>(v_high + first), load<F>(depth + first)};
  }
  template <class F>
  [[nodiscard]] Footprint<F> one(int i) const {
    return {F(u_low[i]), F(u_high[i]), F(v_low[i]), F(v_high[i]), F(depth[i])};
  }
  template <class F>
  void put(int first, const Footprint<F>& footprint) {
    store(u_low + first, footprint.u_low);
    store(u_high + first, footprint.u_high);
    store(v_low + first, footprint.v_low);
    store(v_high + first, footprint.v_high);
    store(depth + first, footprint.depth);
  }
};

template <class F>
inline unsigned may_hit(const Footprint<F>& rays, const Footprint<F>& thing) {
  return bits(thing.u_low <= rays.u_high && rays.u_low <= thing.u_high &&
              thing.v_low <= rays.v_high && rays.v_low <= thing.v_high && thing.depth < rays.depth);
}

/// Of two sets of rays together.
template <class F>
inline Footprint<F> merged(const Footprint<F>& a, const Footprint<F>& b) {
  return {min(a.u_low, b.u_low), max(a.u_high, b.u_high), min(a.v_low, b.v_low),
          max(a.v_high, b.v_high), max(a.depth, b.depth)};
}

/// Of all the rays of a packet.
inline Footprint<float> across_lanes(const Footprint<Float>& a) {
  return {smallest(a.u_low), largest(a.u_high), smallest(a.v_low), largest(a.v_high),
          largest(a.depth)};
}

/// Width plus height.
template <class F>
inline F girth(const Footprint<F>& a) {
  return a.u_high - a.u_low + a.v_high - a.v_low;
}

/// Merges the lanes of each of `lanes` packets: lane i of the result is that of `packet(first +
/// i)`. Done in pairs, like a transposition, it takes one step a packet where each alone takes log₂
/// lanes.
template <int Count = lanes, class Packet>
inline Footprint<Float> merged_by_packet(int first, const Packet& packet) {
  if constexpr (Count == 1) {
    return packet(first);
  } else {
    constexpr int half = Count / 2;
    const Footprint<Float> a = merged_by_packet<half>(first, packet);
    const Footprint<Float> b = merged_by_packet<half>(first + half, packet);
    const auto each = [&](const auto& pick) -> Footprint<Float> {
      return {pick(a.u_low, b.u_low), pick(a.u_high, b.u_high), pick(a.v_low, b.v_low),
              pick(a.v_high, b.v_high), pick(a.depth, b.depth)};
    };
    return merged(each([](auto x, auto y) { return alternate<half>(x, y); }),
                  each([](auto x, auto y) { return swap_lanes<half>(alternate<half>(y, x)); }));
  }
}

/// The points with low ≤ across_u·u + across_v·v ≤ high, for a row of things. A thin thing that
/// lies aslant fills little of its rectangle, and most of its strip.
struct alignas(32) Strips {
  float across_u[fan], across_v[fan], low[fan], high[fan];

  /// A bit for each packet that lies to one side of a strip. A NaN excludes none.
  [[nodiscard]] unsigned excludes(const Footprint<Float>& rays, int strip) const {
    const Float left = rays.u_low * across_u[strip], right = rays.u_high * across_u[strip];
    const Float least = min(left, right) + rays.v_low * across_v[strip];
    const Float most = max(left, right) + rays.v_high * across_v[strip];
    return bits(least > Float(high[strip]) || most < Float(low[strip]));
  }
};

/// The axes of the view: depth is measured along `axis`, forwards if `sign` is 1, backwards if −1.
struct View {
  int axis, u_axis, v_axis;
  float sign;
  Vec3f origin;  ///< As (u, v, axis).

  /// The view that looks most nearly along `direction`.
  View(const Vec3f& from, const Vec3f& direction) {
    const Vec3f size = direction * direction;
    axis = size.x > size.y && size.x > size.z ? 0 : size.y > size.z ? 1 : 2;
    u_axis = axis == 0 ? 1 : 0;
    v_axis = axis == 2 ? 1 : 2;
    sign = component(direction, axis) < 0 ? -1 : 1;
    origin = turned(from);
  }

  template <class T>
  [[nodiscard]] Vector3<T> turned(const Vector3<T>& a) const {
    if (axis == 0) return {a.y, a.z, a.x};
    if (axis == 1) return {a.x, a.z, a.y};
    return a;
  }

  /// Of a row of a node's boxes. Each side's extreme lies on the near face or on the far one.
  [[nodiscard]] Footprint<Row> of_boxes(const Node& node, int first) const {
    const auto side = [&](int along, bool high, float from) {
      return load<Row>(node.bounds[along][high] + first) - from;
    };
    const Row near = side(axis, sign < 0, origin.z) * sign;
    const Row far = side(axis, sign > 0, origin.z) * sign;
    // A box that reaches back past the origin gets a near face so close that it covers a half
    // plane.
    const Row by_near = Row(1) / max(near, Row(tiny)), by_far = Row(1) / far;
    const Row u_low = side(u_axis, false, origin.x), u_high = side(u_axis, true, origin.x);
    const Row v_low = side(v_axis, false, origin.y), v_high = side(v_axis, true, origin.y);
    return {min(u_low * by_near, u_low * by_far), max(u_high * by_near, u_high * by_far),
            min(v_low * by_near, v_low * by_far), max(v_high * by_near, v_high * by_far),
            select(far > Row(0), max(near, Row(0)), Row(infinity))};
  }

  /// Of the convex hull of some balls. Moving a ball's centre (x, z) by (a, c) changes u = x / z
  /// by (a − u·c) / (z + c), which is at most r·√(1 + u²) / (z − r).
  template <std::size_t Count>
  [[nodiscard]] Footprint<Row> of_hull(const std::array<Ball<Row>, Count>& balls) const {
    Footprint<Row> all{Row(infinity), Row(-infinity), Row(infinity), Row(-infinity), Row(infinity)};
    for (const Ball<Row>& ball : balls) {
      const Vector3<Row> centre = turned(ball.centre) - vector_of<Row>(origin);
      const Row depth = centre.z * sign, by_depth = Row(1) / depth;
      const Row u = centre.x * by_depth, v = centre.y * by_depth;
      Row u_margin(0), v_margin(0);
      if constexpr (Count < 3) {
        const Row spread = ball.radius / (depth - ball.radius);
        u_margin = spread * sqrt(u * u + 1.0F);
        v_margin = spread * sqrt(v * v + 1.0F);
      }
      all = {min(all.u_low, u - u_margin), max(all.u_high, u + u_margin),
             min(all.v_low, v - v_margin), max(all.v_high, v + v_margin),
             min(all.depth, depth - ball.radius)};
    }
    // What is not wholly in front of the origin has no bounded footprint.
    const auto in_front = all.depth > Row(0);
    return {select(in_front, all.u_low, Row(-infinity)),
            select(in_front, all.u_high, Row(infinity)),
            select(in_front, all.v_low, Row(-infinity)),
            select(in_front, all.v_high, Row(infinity)), max(all.depth, Row(0))};
  }

  /// The strip along the line through two balls' centres, with the same bound on its width.
  void put_strips(const std::array<Ball<Row>, 2>& balls, Strips& strips, int first) const {
    Row u[2], v[2], spread(0);
    for (int end = 0; end < 2; ++end) {
      const Vector3<Row> centre = turned(balls[end].centre) - vector_of<Row>(origin);
      const Row depth = centre.z * sign, by_depth = Row(1) / depth, radius = balls[end].radius;
      u[end] = centre.x * by_depth;
      v[end] = centre.y * by_depth;
      spread = max(spread, select(depth > radius, radius / (depth - radius), Row(infinity)));
    }
    const Row across_u = (v[0] - v[1]) * copysign(Row(1), u[1] - u[0]), across_v = abs(u[1] - u[0]);
    const Row middle = across_u * u[0] + across_v * v[0];
    const Row rounding =
        (abs(across_u) + across_v) * 0x1p-21F * (abs(u[0]) + abs(u[1]) + abs(v[0]) + abs(v[1]));
    const Row half =
        spread * sqrt(across_u * across_u + across_v * across_v + middle * middle) + rounding;
    store(strips.across_u + first, across_u);
    store(strips.across_v + first, across_v);
    store(strips.low + first, middle - half);
    store(strips.high + first, middle + half);
  }
};

}  // namespace raylane::kernel::RAYLANE_ISA
