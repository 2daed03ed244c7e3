/// Single-ray traversal: one ray, with a box or a primitive in each lane. It needs no likeness
/// between rays, but each step waits for the last, and takes a branch that cannot be predicted.
#pragma once

#include "kernel/traversal/job.hpp"

namespace raylane::kernel::RAYLANE_ISA {

template <class Job>
inline LoneRay take_ray(const Job& job, int index) {
  const auto at = [&](const Vector3<const float*>& v) {
    return Vec3f{v.x[index], v.y[index], v.z[index]};
  };
  const auto invert = [](float x) { return 1 / (x + __builtin_copysignf(tiny, x)); };
  const Vec3f origin = Job::shared_origin ? job.rays.source.position : at(job.rays.origin);
  const Vec3f direction = at(job.rays.direction);
  const Vec3f inverse{invert(direction.x), invert(direction.y), invert(direction.z)};
  return {inverse,
          origin * inverse,
          job.rays.distance[index],
          job.rays.primitive[index],
          origin,
          direction,
          index};
}

template <class Job>
inline void give_back(const Job& job, const LoneRay& ray) {
  job.rays.distance[ray.index] = ray.distance;
  job.rays.primitive[ray.index] = ray.primitive;
}

/// A node's boxes as the rays of one octant see them: which side of a slab is near is then known.
struct FacingBoxes {
  static constexpr int rows = fan / width<Row>;
  Vector3<Row> near[rows], far[rows];

  FacingBoxes(const Node& node, int octant) {
    for (int row = 0; row < rows; ++row) {
      const auto side = [&](int axis, int sides) {
        return load<Row>(node.bounds[axis][sides >> axis & 1] + row * width<Row>);
      };
      near[row] = {side(0, octant), side(1, octant), side(2, octant)};
      far[row] = {side(0, ~octant), side(1, ~octant), side(2, ~octant)};
    }
  }

  /// A bit for each box that the ray enters.
  template <class Job>
  [[nodiscard]] unsigned entered_by(const Job& job, const LoneRay& ray, int children) const {
    job.probe.visit_node(ray.index, 1);
    job.probe.ray_test(Stage::box, 0, ray.index, children, fan);
    const auto inverse = vector_of<Row>(ray.inverse), shift = vector_of<Row>(ray.scaled_origin);
    unsigned entered = 0;
    for (int row = 0; row < rows; ++row) {
      const Vector3<Row> in = near[row] * inverse - shift, out = far[row] * inverse - shift;
      const Row entry = max(max(in.x, in.y), max(in.z, Row(0)));
      const Row exit = min(min(out.x, out.y), min(out.z, Row(ray.distance)));
      entered |= bits(entry < exit * box_slack) << row * width<Row>;
    }
    return entered;
  }
};

inline int child_count(const Node& node) { return (std::bit_width(node.order[0]) + 3) / 4; }

/// `condition ? yes : no` without a branch, for a condition that is as good as random.
template <class T>
inline T pick(bool condition, T yes, T no) {
  const T both[]{no, yes};
  return both[int(condition)];
}

/// One ray's distances to the primitives of a leaf from place `first` on, as many as fit a row.
template <class S, class Job>
inline Row distances(const Job& job, const LoneRay& ray, const Leaf<S>& leaf, int first,
                     int count) {
  const int busy = count - first < width<Row> ? count - first : width<Row>;
  job.probe.ray_test(Stage::primitive, Types::index<S>, ray.index, busy, width<Row>);
  return Kernel<S>::distance(row_of(leaf, first),
                             Ray<Row>{vector_of<Row>(ray.origin), vector_of<Row>(ray.direction),
                                      Row(Job::shared_origin ? job.rays.source.near : 0)});
}

/// Keeps the best of the ray's hit so far and those at `t`, which are on `primitives`.
template <Query Q>
inline void keep_best(LoneRay& ray, const Row& t, const std::int32_t* primitives) {
  // The earliest primitive of those that tie. Their numbers are not negative, and so keep their
  // order when their bits are read as floats.
  const float nearest = smallest(t);
  Row numbers;
  __builtin_memcpy(static_cast<void*>(&numbers), primitives, sizeof(Row));
  const auto primitive = std::bit_cast<std::int32_t>(
      smallest(select(t <= Row(nearest * (1 + tie)), numbers, Row(infinity))));

  const float favour = Q == Query::any ? 1 : pick(primitive < ray.primitive, 1 + tie, 1 - tie);
  const bool better = nearest < ray.distance * favour;
  ray.distance = pick(better, Q == Query::any ? idle : nearest, ray.distance);
  ray.primitive = pick(better, primitive, ray.primitive);
}

/// Tests one ray against all primitives of a leaf.
template <class S, class Job>
inline void test_ray(const Job& job, LoneRay& ray, const Leaf<S>& leaf, int count) {
  for (int first = 0; first == 0 || (width<Row> < fan && first < count); first += width<Row>) {
    const Row t = distances(job, ray, leaf, first, count);
    if (!can_skip(t < Row(miss))) keep_best<Job::query>(ray, t, leaf.primitive + first);
  }
}

/// Calls `action(leaf)` with the leaf in its own type.
template <class Action>
inline void with_leaf(const flat::Geometry& geometry, Ref ref, const Action& action) {
  Types::with(ref.type(), [&]<class S> {
    if constexpr (Bounded<S>) action(geometry.leaf<S>(ref));
  });
}

template <class Job>
RAYLANE_HOT [[gnu::noinline]] void walk_alone(const Job& job, LoneRay& ray, int octant,
                                              const Node& node) {
  const unsigned entered = FacingBoxes(node, octant).entered_by(job, ray, child_count(node));
  if (entered == 0) return;
  for (const int child : NearToFar(node, octant, entered)) {
    const Ref ref = node.child[child];
    if (ref.is_node()) {
      walk_alone(job, ray, octant, job.geometry.nodes[ref.index()]);
    } else {
      with_leaf(job.geometry, ref,
                [&](const auto& leaf) { test_ray(job, ray, leaf, ref.count()); });
    }
    if (Job::query == Query::any && ray.distance <= 0) return;
  }
}

template <class Job>
void trace_single(const Job& job, int begin, int end) {
  for (int index = begin; index < end; ++index) {
    if (job.rays.distance[index] <= 0) continue;
    job.probe.take(Traversal::single, 1);
    LoneRay ray = take_ray(job, index);
    walk_alone(job, ray, octant_of(ray.direction), job.geometry.nodes[0]);
    give_back(job, ray);
  }
}

}  // namespace raylane::kernel::RAYLANE_ISA
