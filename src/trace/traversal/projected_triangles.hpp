/// A leaf's triangles as a tile sees them. This is the test that a beam's rays really use, and it
/// is that of a rasteriser (Olano and Greer, "Triangle Scan Conversion using 2D Homogeneous
/// Coordinates", 1997). With the apex, each edge spans a plane. The side of it that a ray is on is
/// the sign of a linear *edge function* of (u, v). So once a triangle is set up, a rectangle is
/// culled at one of its corners, and a ray's three edge tests are six multiply-adds.
#pragma once

#include "trace/traversal/view.hpp"

namespace raylane::kernel::RAYLANE_ISA {

template <bool Parallel>
class ProjectedTriangles {
 public:
  /// Finds the projected bounds of a row of triangles.
  void project(const View<Parallel>& view, float steepness, const Leaf<Triangle>& leaf, int first) {
    ProjectedBounds<Row> all = empty_bounds<Row>();
    Row largest_scale(0), size(0);
    for (int corner = 0; corner < 3; ++corner) {
      const Vector3<Row> p = view.of_point(permuted_corner(view, leaf, corner, first));
      const Row scale = Parallel ? Row(1) : Row(1) / p.z;
      all = merged(all, {p.x * scale, p.x * scale, p.y * scale, p.y * scale, p.z, p.z});
      largest_scale = max(largest_scale, scale);
      size = max(size, l1_norm(p));
    }
    // In perspective, TileBounds::padded allows for rounding, and a triangle that is not wholly in
    // front of the apex covers the whole view. A parallel view gives a corner 4 roundings, of terms
    // that add up to at most 4 times its projected size.
    const Row margin = Parallel
                           ? size * roundings(16)
                           : select(all.depth_min > Row(tiny),
                                    largest_scale * (view.apex_error * steepness), Row(infinity));
    const Row by_depth = Parallel ? margin : Row(view.apex_error);
    const auto bounded = margin < Row(infinity);
    const auto or_else = [&](const Row& side, float unbounded) {
      return select(bounded, side, Row(unbounded));
    };
    all = {or_else(all.u_low - margin, -infinity),
           or_else(all.u_high + margin, infinity),
           or_else(all.v_low - margin, -infinity),
           or_else(all.v_high + margin, infinity),
           all.depth_min - by_depth,
           all.depth_max + by_depth};
    bounds_.put(first, all);
  }

  /// Works out the edges and planes of a row. See RaySpan for `position_error`.
  void prepare(const View<Parallel>& view, float steepness, float position_error,
               const Leaf<Triangle>& leaf, int first) {
    const Vector3<Row> corner = permuted_corner(view, leaf, 0, first);
    const Vector3<Row> to_b = permuted_corner(view, leaf, 1, first) - corner;
    const Vector3<Row> to_c = permuted_corner(view, leaf, 2, first) - corner;
    Vector3<Row> a = view.of_point(corner), ab = view.of_step(to_b), ac = view.of_step(to_c);
    const Row size = max(l1_norm(to_b), l1_norm(to_c));
    // An edge's function is (corner × edge) · (u, v, 1). Its terms add up to at most
    // |corner|·|edge| times the largest of |u|, |v| and 1, and `steepness` − 1 bounds the first two
    // of those. They go through 15 roundings: 2 for the corner, 1 for the edge, 2 in the cross
    // product, 2 more for the third edge, 4 for u, and 4 in the sum. A ray that passes the apex by
    // at a distance δ changes the function by up to δ·steepness·|edge|. The third edge may be twice
    // `size`, which doubles both errors. In a parallel view, u and v are positions, and the apex
    // error covers their rounding.
    const Row rounding = (l1_norm(a) + size) * (roundings(32) * max(1.0F, steepness - 1));
    const Row error = (rounding + 2 * view.apex_error * steepness) * size;
    // In homogeneous coordinates, a parallel view is a perspective of things at depth 1.
    if constexpr (Parallel) {
      a.z = Row(1);
      ab.z = ac.z = Row(0);
    }

    // `volume` is that of the corners a, b and c with the apex, times 6. For a ray along
    // αa + βb + γc, the function of edge ab is γ·volume, and so on. The volume has one more factor
    // of `size` than an edge function, and so has its error. `sum` is the sum of the three
    // functions. In a parallel view the volume is the projected area. Slopes are at most 1, so a
    // projected edge is at most 2·size long, and the area's terms at most 4·size². They have 4
    // roundings from each edge and 4 from the cross product, and 4 × 12 is less than 64.
    const Vector3<Row> by_ab = cross(a, ab), by_ca = cross(ac, a), sum = cross(ab, ac);
    const Row volume = dot(sum, a), doubt = Parallel ? size * size * roundings(64) : error * size;
    // Seen edge on, not even that sign is sure. A sign of 0 makes all three edge functions 0, which
    // leaves every ray in doubt.
    const Row sign = select(abs(volume) > doubt, copysign(Row(1), volume), Row(0));
    store(edges_[0], first, by_ab * sign);
    store(edges_[1], first, by_ca * sign);
    store(edges_[2], first, (sum - by_ab - by_ca) * sign);
    store(error_ + first, error + tiny);

    // Distances come from the plane in the tree's own coordinates, as in Kernel<Triangle>: t is
    // height / climb, where the *height* is normal · (corner − origin) and the *climb* is normal ·
    // direction. For an origin on the triangle, the height has 7 roundings of |normal|·2·size. One
    // of them is that of the edges, which moves no point of the triangle by more than a rounding of
    // `size`, even in a sliver. The climb's bound tells which rays end well before the plane, and
    // so need no float64 test. It must cover the 8 roundings of its dot product and the direction.
    // It must also cover the 7 of the height that grow with the origin's distance, which is about
    // t. 256 does both with room to spare, and costs no more.
    const Vector3<Row> normal = accurate_cross(to_b, to_c);
    const Vector3<Row> to_corner = corner - vector_of<Row>(view.apex);
    const Row height = dot(normal, to_corner);
    store(normal_, first, normal);
    store(corner_, first, corner);
    store(height_ + first, height);
    store(climb_error_ + first, l1_norm(normal) * roundings(256));
    store(height_error_ + first, l1_norm(normal) * (size * roundings(16) + position_error));
    prepare_plane(view, normal, height, l1_norm(to_corner) + size, first);
  }

  /// The triangles of a row that a tile or a packet may hit.
  [[nodiscard]] MaskOf<Row> may_hit(const ProjectedBounds<Row>& rays, int first) const {
    return may_meet(rays, bounds_.several<Row>(first),
                    [&](const float* values) { return load<Row>(values + first); });
  }

  /// The same the other way round: those of a vector of packets that may hit one triangle.
  [[nodiscard]] Mask packets_that_may_hit(int place, const ProjectedBounds<Float>& packets) const {
    return may_meet(packets, bounds_.one<Float>(place),
                    [&](const float* values) { return Float(values[place]); });
  }

  /// The same with a ray in each lane, for about half the work of `test`. `depth` is the ray's
  /// `depth_max` in perspective, and its `depth_min` in a parallel view.
  [[nodiscard]] Mask rays_that_may_hit(int place, const Float& u, const Float& v,
                                       const Float& depth) const {
    const Vector plane = splat(element(plane_, place));
    const Mask inside = inset_at(place, u, v) + error_[place] >= Float(0);
    if constexpr (Parallel)
      return inside &&
             inverted(plane.x * u + (plane.y * v + plane.z * depth) > Float(level_[place]));
    return inside &&
           inverted((plane.x * u + (plane.y * v + plane.z)) * depth < Float(level_[place]));
  }

  // The next two take a packet's rays, whose vectors have been permuted. Those from the apex have
  // no `origin`.

  /// The rays that may meet a triangle's plane before their t_max.
  [[nodiscard]] Mask may_meet_plane(int place, const Vector& direction, const Vector* origin,
                                    const Float& t_max) const {
    const Float height = height_over(place, origin);
    const Float climb = times_sign(dot(splat(element(normal_, place)), direction), height);
    const Float gap = abs(height) - height_error_[place];
    // Where a sliver's normal has rounded to 0, the product may be ∞ × 0. That NaN keeps the ray.
    return gap <= Float(0) || inverted(gap > t_max * (climb + climb_error_[place]));
  }

  struct PacketHit {
    Float t;        ///< Or `miss`.
    Mask doubtful;  ///< Too near an edge, or starting too near the plane, for float32 to tell.
  };

  [[nodiscard]] PacketHit test(int place, const Float& u, const Float& v, const Vector& direction,
                               const Vector* origin, const Float& t_min, const Float& t_max) const {
    const auto one = [&](const float* row) { return Float(row[place]); };
    const Float inset = inset_at(place, u, v);
    const Mask inside = inset > one(error_);
    const Float height = height_over(place, origin);
    const Float t = height / dot(splat(element(normal_, place)), direction);
    Mask doubtful = abs(inset) <= one(error_);
    // An apex that is too near the plane has made `sign` 0, which leaves every ray in doubt
    // already.
    if (origin) doubtful = doubtful || (inside && abs(height) <= one(height_error_));
    if (any(doubtful)) [[unlikely]]
      doubtful = doubtful && may_meet_plane(place, direction, origin, t_max);
    return {select(inside && t > t_min, t, Float(miss)), doubtful};
  }

 private:
  using Rows = Vector3<float[fan]>;

  /// Whether some ray in a rectangle may be inside all three edges and, in perspective, reach the
  /// plane. `pick` takes the triangles' numbers from one of the arrays below.
  template <class F, class Pick>
  [[nodiscard]] MaskOf<F> may_meet(const ProjectedBounds<F>& rays,
                                   const ProjectedBounds<F>& triangles, const Pick& pick) const {
    const auto best = [&](const Rows& line) {
      return highest<F>({pick(line.x), pick(line.y), pick(line.z)}, rays);
    };
    const F inset = min(min(best(edges_[0]), best(edges_[1])), best(edges_[2]));
    const auto inside = overlap<Parallel>(rays, triangles) && inset >= -pick(error_);
    // In a parallel view, a rectangle's least depth is seldom beyond the plane.
    if constexpr (Parallel) return inside;
    return inside && inverted(best(plane_) * rays.depth_max < pick(level_));
  }

  /// The least of the three edge functions, which is positive inside the triangle.
  [[nodiscard]] Float inset_at(int place, const Float& u, const Float& v) const {
    const auto side = [&](const Rows& edge) {
      return Float(edge.x[place]) * u + (Float(edge.y[place]) * v + Float(edge.z[place]));
    };
    return min(min(side(edges_[0]), side(edges_[1])), side(edges_[2]));
  }

  /// Finds each triangle's plane in the view, to cull the rays that stay on one side of it.
  ///
  /// In perspective, a ray's point at some depth is depth·(u, v, 1). So the plane is where
  /// depth · plane·(u, v, 1) = level, and a ray that gives less at its `depth_max` lies wholly on
  /// the apex's side of it. In a parallel view, the plane is where plane·(u, v, depth) = level, and
  /// a ray that gives more at its `depth_min` starts beyond it. The signs are chosen to make both
  /// statements true.
  ///
  /// No point of the triangle is farther than `distance` from the apex.
  void prepare_plane(const View<Parallel>& view, const Vector3<Row>& normal, const Row& height,
                     const Row& distance, int first) {
    // The level is moved by this, in favour of a hit. It is enough that the comparison passes at
    // the depth of the hit, since the left side only grows with depth. There, each term is at most
    // |normal|·distance. The edges and the normal have 3 roundings, the height 4, u and v 4, the
    // left side 4, the level 1, and the t that `test` finds 4. That makes 20, and 32 leaves room. A
    // ray may lie one apex error from where the view has it, and its depth may be off by another.
    const Row error = l1_norm(normal) * (distance * roundings(32) + 2 * view.apex_error) + tiny;
    Row by_depth = normal.z * view.sign;
    if constexpr (Parallel) by_depth += normal.x * view.slope_u + normal.y * view.slope_v;
    const Row facing = Parallel ? by_depth : height;
    store(plane_, first,
          Vector3<Row>{times_sign(normal.x, facing), times_sign(normal.y, facing),
                       times_sign(by_depth, facing)});
    const Row level = Parallel ? times_sign(height, facing) + error : abs(height) - error;
    // A plane that may pass through the apex culls nothing.
    store(level_ + first, Parallel ? level : select(level > Row(0), level, Row(-infinity)));
  }

  [[nodiscard]] Float height_over(int place, const Vector* origin) const {
    if (!origin) return Float(height_[place]);
    return dot(splat(element(normal_, place)), splat(element(corner_, place)) - *origin);
  }

  static Vector3<Row> permuted_corner(const View<Parallel>& view, const Leaf<Triangle>& leaf,
                                      int corner, int first) {
    const auto along = [&](int axis) { return load<Row>(leaf.fields[3 * corner + axis] + first); };
    return {along(view.u_axis), along(view.v_axis), along(view.axis)};
  }

  ProjectedBoundsArray<fan> bounds_;
  Rows edges_[3];  ///< Positive inside, and right to within `error_`.
  Rows plane_;     ///< With `level_`: see `prepare_plane`.
  Rows normal_, corner_;
  float error_[fan], level_[fan], height_[fan], height_error_[fan], climb_error_[fan];
};

}  // namespace raylane::kernel::RAYLANE_ISA
