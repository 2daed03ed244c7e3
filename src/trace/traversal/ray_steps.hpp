/// One ray against a node or a leaf, with a box or a primitive in each lane. The two tests have
/// no branch that depends on the ray, so those of many rays can overlap.
#pragma once

#include "trace/traversal/keep_hits.hpp"
#include "trace/traversal/load_rays.hpp"

namespace raylane::kernel::RAYLANE_ISA {

/// Which of a node's boxes a ray enters, and where.
struct BoxHits {
  float t[fan];
  MaskOf<Row> entered[rows];

  [[nodiscard]] unsigned places() const { return joined(entered); }
};

/// A node's boxes as the rays of one octant meet them.
class FacingBoxes {
 public:
  FacingBoxes(const Node& node, const SingleRay& ray) {
    for (int row = 0; row < rows; ++row) {
      const auto planes = [&](std::size_t flip) -> Vector3<Row> {
        const auto along = [&](int axis) {
          return load<Row>(&node.bounds[axis][0][0] + (ray.near_side[axis] ^ flip) +
                           row * width<Row>);
        };
        return {along(0), along(1), along(2)};
      };
      near_[row] = planes(0);
      far_[row] = planes(fan);
    }
  }

  /// A box is the common part of three slabs.
  [[nodiscard]] BoxHits intersect(const SingleRay& ray, float slack) const {
    const auto inverse = vector_of<Row>(ray.inverse), shift = vector_of<Row>(ray.scaled_origin);
    BoxHits boxes;
    for (int row = 0; row < rows; ++row) {
      const Vector3<Row> in = near_[row] * inverse - shift, out = far_[row] * inverse - shift;
      const Row entry = max(max(in.x, in.y), max(in.z, Row(ray.t_min)));
      const Row exit = min(min(out.x, out.y), min(out.z, Row(ray.distance)));
      store(boxes.t + row * width<Row>, entry);
      boxes.entered[row] = entry < exit * slack;
    }
    return boxes;
  }

 private:
  Vector3<Row> near_[rows], far_[rows];
};

/// The primitives of a leaf that a ray may hit.
struct Candidates {
  float t[fan];
  unsigned places;
};

template <class S, Query Q>
inline void find_candidates(const Job<Q>& job, const SingleRay& single, const Leaf<S>& leaf,
                            int count, Candidates& found) {
  const Ray<Row> ray{vector_of<Row>(single.origin), vector_of<Row>(single.direction),
                     Row(single.t_min), job.rays.position_error};
  const Row limit = Row(single.distance) * job.box_slack;
  unsigned places = 0;
  for (int first = 0; first == 0 || (rows > 1 && first < count); first += width<Row>) {
    const Row t = Kernel<S>::distance(row_of(leaf, first), ray);
    store(found.t + first, t);
    places |= bits(t < limit) << first;
  }
  found.places = places & ((1U << count) - 1);
}

/// Keeps the best of the candidates. With `Inlined`, no call is given the job. A job that is made
/// for one ray then need not be written to memory at all.
template <bool Inlined = false, class S, Query Q>
inline void resolve_hits(const Job<Q>& job, SingleRay& ray, const Leaf<S>& leaf,
                         const Candidates& found) {
  for (const int place : SetBits{found.places}) {
    const float t = found.t[place];
    if constexpr (std::is_same_v<S, Triangle>) {
      if (t == in_doubt) [[unlikely]] {
        if constexpr (Inlined) {
          decide_in_float64(job, ray.number, leaf, place);
        } else {
          resolve_doubt(*job.original, ray.number, leaf, place);
        }
        continue;
      }
    }
    keep_if_better(job, ray.number, t, {t}, leaf, place);
  }
  ray.distance = job.rays.distance[ray.number];
}

/// The job has a probe. A local copy passes its `original`.
template <Query Q>
[[gnu::cold, gnu::noinline]] void report_visit(const Job<Q>& job, Walk walk, const SingleRay& ray,
                                               Ref ref) {
  Probe& probe = *job.probe;
  probe.arrive(job.rays, ray.number, 1, walk, ref);
  if (ref.is_node()) {
    probe.visit_node(ray.number, 1);
    return probe.ray_test(Stage::box, 0, ray.number, ref.count(), fan);
  }
  for (int left = ref.count(); left > 0; left -= width<Row>) {
    probe.ray_test(Stage::primitive, ref.type(), ray.number, min(left, width<Row>), width<Row>);
  }
}

/// Lies at the bottom of each stack.
inline constexpr Ref finished(Ref::node_type - 1, 0, 0);

/// What a ray has still to visit, with the nearest on top. It lies in the job's scratch.
template <Query Q>
struct Stack {
  std::ptrdiff_t top, bottom;

  void place(const Job<Q>& job, int at) {
    job.scratch.stack[at] = finished;
    job.scratch.stack_t_near[at] = -infinity;
    top = bottom = at + 1;
  }
  /// Copies the stack, with its `finished` marker, to the place `at`. It may write up to a vector
  /// beyond the new top.
  void move_to(const Job<Q>& job, int at) {
    const std::ptrdiff_t shift = at + 1 - bottom;
    for (std::ptrdiff_t from = bottom - 1; from < top; from += lanes) {
      store_bits(job.scratch.stack + from + shift, load_bits(job.scratch.stack + from));
      store_bits(job.scratch.stack_t_near + from + shift,
                 load_bits(job.scratch.stack_t_near + from));
    }
    top += shift, bottom += shift;
  }
  void clear() { top = bottom; }
  Ref pop(const Job<Q>& job) { return job.scratch.stack[--top]; }
  /// Pops until it finds a box that the ray enters before `distance`. The marker always passes.
  Ref pop_within(const Job<Q>& job, float distance) {
    while (job.scratch.stack_t_near[--top] >= distance) {
    }
    return job.scratch.stack[top];
  }

  void push(const Job<Q>& job, Ref ref, float t_near) {
    job.scratch.stack_t_near[top] = t_near;
    job.scratch.stack[top++] = ref;
  }

  /// Pushes the children that the ray enters from far to near, which is from near to far for a ray
  /// that runs the opposite way.
  void push(const Job<Q>& job, const SingleRay& ray, const Node& node, const BoxHits& boxes) {
    const auto& [t_near, entered] = boxes;
    const Selection children(node.order[ray.octant ^ 7].digits, entered);
    const std::ptrdiff_t at = top;
    children.copy(node.child, job.scratch.stack + at);
    if constexpr (Q == Query::nearest) children.copy(t_near, job.scratch.stack_t_near + at);
    top = at + children.count;
  }

  /// Drops what lies beyond the ray's hit.
  void trim(const Job<Q>& job, const SingleRay& ray) {
    if constexpr (Q == Query::any) {
      top = ray.distance > 0 ? top : bottom;
      return;
    }
    Ref* stack = job.scratch.stack;
    float* stack_t_near = job.scratch.stack_t_near;
    const Float limit(ray.distance * job.box_slack);
    const int end = int(top);
    int first = int(bottom), kept = first;
    do {
      const Float t_near = load<Float>(stack_t_near + first);
      const unsigned keep = bits(t_near < limit) & bits_below(end - first);
      compress(stack + kept, load_bits(stack + first), keep);
      kept += compress(stack_t_near + kept, std::bit_cast<Int>(t_near), keep);
    } while ((first += lanes) < end);
    top = kept;
  }
};

}  // namespace raylane::kernel::RAYLANE_ISA
