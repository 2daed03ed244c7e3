/// Interleaved traversal hides the latency of one ray's steps behind those of others, as Kocberber
/// et al. do for look-ups in hash tables and trees ("Asynchronous Memory Access Chaining", 2015).
/// Each of 32 slots holds a ray with a stack of its own, and the rays take turns: all that are at a
/// leaf take a step, and then all that are at a node. A slot whose ray has finished admits the next
/// that waits.
///
/// It wins over one ray at a time wherever a few dozen rays are at hand, however unlike they are.
/// Its loops have no branch to mispredict, their steps overlap, and what a ray needs next is
/// fetched from memory while the others have their turn.
#pragma once

#include "trace/traversal/ray_steps.hpp"

namespace raylane::kernel::RAYLANE_ISA {

template <Query Q>
class InterleavedTraversal {
 public:
  explicit InterleavedTraversal(const Job<Q>& job) : job_(job) {}

  /// Queues some rays to traverse the subtree under `node`. They may not be done until `finish`. A
  /// ray may be queued for several nodes at once.
  void add(const StreamRay* list, int count, Ref node) {
    int first = 0;
    do {
      store_bits(job_.scratch.waiting + waiting_ + first, load_bits(list + first));
      store_bits(job_.scratch.waiting_at + waiting_ + first,
                 Int(std::bit_cast<std::int32_t>(node)));
    } while ((first += lanes) < count);
    waiting_ += count;
    // Until they are traced, their hits cull nothing, so few are kept waiting.
    if (waiting_ >= 2 * interleaved_rays) interleave(false);
  }

  void finish() {
    if (waiting_ > 0 || (at_nodes_ | at_leaves_) != 0) interleave(true);
  }

 private:
  /// Bit i stands for the ray in slot i.
  using SlotSet = std::uint64_t;
  static constexpr SlotSet all = ~SlotSet{0} >> (64 - interleaved_rays);

  struct Slot {
    Stack<Q> stack;
    SingleRay* ray;
    Ref next;
    Candidates found;
  };

  /// Takes turns until the queue is empty or, with `to_the_end`, until every ray has finished.
  RAYLANE_HOT [[gnu::noinline]] void interleave(bool to_the_end) {
    const Job<Q> job = job_;  // A copy stays in registers.
    const Node* nodes = job.geometry.tree.nodes.data();
    const int needed = min(interleaved_rays, waiting_ + std::popcount(at_nodes_ | at_leaves_));
    for (; placed_ < needed; ++placed_) {
      slots_[placed_].stack.place(job, placed_ * stack_size(job.geometry.tree.depth));
    }
    SlotSet at_nodes = at_nodes_, at_leaves = at_leaves_;
    const auto go_to = [&](int slot, Ref next) {
      slots_[slot].next = next;
      at_nodes |= SlotSet{next.is_node()} << slot;
      // The types of leaves are below that of `finished`, and that of nodes is above it.
      at_leaves |= SlotSet{next.type() < finished.type()} << slot;
    };
    for (int admitted = 0, count = waiting_;;) {
      for (const int slot : SetBits{all & ~(at_nodes | at_leaves)}) {
        if (admitted == count) break;
        slots_[slot].ray = job.scratch.single + job.scratch.waiting[admitted].ray;
        slots_[slot].stack.clear();
        go_to(slot, job.scratch.waiting_at[admitted++]);
      }
      const SlotSet busy = at_nodes | at_leaves;
      if (busy == 0 || (admitted == count && !to_the_end)) break;
      if (job.probe) {
        for (const int slot : SetBits{busy})
          report_visit(job_, Walk::interleaved, *slots_[slot].ray, slots_[slot].next);
      }

      // Most tests of a leaf find nothing, so a first loop only notes which did.
      SlotSet promising = 0;
      for (const int slot : SetBits{at_leaves}) {
        auto& [stack, ray, next, found] = slots_[slot];
        with_leaf(job.geometry, next,
                  [&](const auto& leaf) { find_candidates(job, *ray, leaf, next.count(), found); });
        promising |= SlotSet{found.places != 0} << slot;
      }
      for (const int slot : SetBits{at_nodes}) {
        auto& [stack, ray, next, found] = slots_[slot];
        const Node& node = nodes[next.index()];
        stack.push(job, *ray, node, FacingBoxes(node, *ray).intersect(*ray, job.box_slack));
      }
      for (const int slot : SetBits{promising}) {
        auto& [stack, ray, next, found] = slots_[slot];
        with_leaf(job.geometry, next,
                  [&](const auto& leaf) { resolve_hits(job, *ray, leaf, found); });
        stack.trim(job, *ray);
      }
      // Each ray takes its next node or leaf, which has until the next turn to arrive.
      at_nodes = at_leaves = 0;
      for (const int slot : SetBits{busy}) {
        const Ref next = slots_[slot].stack.pop(job);
        go_to(slot, next);
        job.prefetch(next);
      }
    }
    at_nodes_ = at_nodes;
    at_leaves_ = at_leaves;
    waiting_ = 0;
  }

  const Job<Q>& job_;
  Slot slots_[interleaved_rays];
  SlotSet at_nodes_ = 0, at_leaves_ = 0;
  int waiting_ = 0;
  int placed_ = 0;  ///< The slots that have a stack yet.
};

}  // namespace raylane::kernel::RAYLANE_ISA
