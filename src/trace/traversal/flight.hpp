/// Interleaved traversal, for rays that have no company. Each goes as a single ray does, but 32
/// take turns: all that are at a leaf take a step, and then all that are at a node. Those loops
/// have no branch to mispredict, their steps overlap, and what a ray needs next is fetched from
/// memory while the others have their turn.
#pragma once

#include "trace/traversal/lone_ray.hpp"

namespace raylane::kernel::RAYLANE_ISA {

template <Query Q>
class Flight {
 public:
  explicit Flight(const Job<Q>& job) : job_(job) {}

  /// Has some rays go down from `node`, sooner or later. A ray may wait for several nodes at once.
  void add(const Member* members, int count, Ref node) {
    int first = 0;
    do {
      store_bits(job_.scratch.waiting + waiting_ + first, load_bits(members + first));
      store_bits(job_.scratch.waiting_at + waiting_ + first,
                 Int(std::bit_cast<std::int32_t>(node)));
    } while ((first += lanes) < count);
    waiting_ += count;
    // Until they have flown, their hits cull nothing, so few are kept waiting.
    if (waiting_ >= 2 * rays_in_flight) fly(false);
  }

  void finish() {
    if (waiting_ > 0 || (at_nodes_ | at_leaves_) != 0) fly(true);
  }

 private:
  /// Bit i stands for the ray in seat i.
  using Seats = std::uint64_t;
  static constexpr Seats all = ~Seats{0} >> (64 - rays_in_flight);

  struct Seat {
    Stack<Q> stack;
    LoneRay* ray;
    Ref next;
    Candidates found;
  };

  /// Until no ray waits, or until all have finished.
  RAYLANE_HOT [[gnu::noinline]] void fly(bool to_the_end) {
    const Job<Q> job = job_;  // A copy stays in registers.
    const Node* nodes = job.geometry.tree.nodes.data();
    const int needed = min(rays_in_flight, waiting_ + std::popcount(at_nodes_ | at_leaves_));
    for (; placed_ < needed; ++placed_) {
      seats_[placed_].stack.place(job, placed_ * stack_size(job.geometry.tree.depth));
    }
    Seats at_nodes = at_nodes_, at_leaves = at_leaves_;
    const auto go_to = [&](int seat, Ref next) {
      seats_[seat].next = next;
      at_nodes |= Seats{next.is_node()} << seat;
      at_leaves |= Seats{next.type() < finished.type()} << seat;
    };
    for (int boarded = 0, count = waiting_;;) {
      for (const int seat : SetBits{all & ~(at_nodes | at_leaves)}) {
        if (boarded == count) break;
        seats_[seat].ray = job.scratch.lone + job.scratch.waiting[boarded].ray;
        seats_[seat].stack.clear();
        go_to(seat, job.scratch.waiting_at[boarded++]);
      }
      const Seats busy = at_nodes | at_leaves;
      if (busy == 0 || (boarded == count && !to_the_end)) break;
      for (const int seat : SetBits{job.probe ? busy : 0}) {
        report_visit(*job.probe, *seats_[seat].ray, seats_[seat].next);
      }

      // Most tests of a leaf find nothing, so a first loop only notes which did.
      Seats promising = 0;
      for (const int seat : SetBits{at_leaves}) {
        auto& [stack, ray, next, found] = seats_[seat];
        with_leaf(job.geometry, next,
                  [&](const auto& leaf) { find_candidates(job, *ray, leaf, next.count(), found); });
        promising |= Seats{found.places != 0} << seat;
      }
      for (const int seat : SetBits{at_nodes}) {
        auto& [stack, ray, next, found] = seats_[seat];
        const Node& node = nodes[next.index()];
        stack.push(job, *ray, node, FacingBoxes(node, *ray).meet(*ray, job.box_slack));
      }
      for (const int seat : SetBits{promising}) {
        auto& [stack, ray, next, found] = seats_[seat];
        with_leaf(job.geometry, next, [&](const auto& leaf) { settle(job, *ray, leaf, found); });
        stack.trim(job, *ray);
      }
      at_nodes = at_leaves = 0;
      for (const int seat : SetBits{busy}) {
        const Ref next = seats_[seat].stack.pop(job);
        go_to(seat, next);
        job.prefetch(next);
      }
    }
    at_nodes_ = at_nodes;
    at_leaves_ = at_leaves;
    waiting_ = 0;
  }

  const Job<Q>& job_;
  Seat seats_[rays_in_flight];
  Seats at_nodes_ = 0, at_leaves_ = 0;
  int waiting_ = 0;
  int placed_ = 0;  ///< The seats that have a stack yet.
};

}  // namespace raylane::kernel::RAYLANE_ISA
