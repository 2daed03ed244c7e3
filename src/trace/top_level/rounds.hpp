/// Incoherent rays in the top level, in rounds. In a round, each ray walks the tree by itself as
/// far as its next instance, and its stack is put aside. The rays are then sorted by instance, and
/// all that stand before one bottom-level tree enter it together, each in the coordinates of its
/// own instance: a stream does not mind that they come from all over the world. Their hits cull the
/// next round. This is ray queueing (Pharr et al., "Rendering Complex Scenes with Memory-Coherent
/// Ray Tracing", 1997), with a queue for each tree.
///
/// It wins for bounces among many instances of a few meshes, where it makes long streams.
#pragma once

#include "trace/top_level/entry.hpp"
#include "trace/traversal/ray_steps.hpp"

namespace raylane::kernel::RAYLANE_ISA {

class TopLevelRounds {
 public:
  TopLevelRounds(const TopLevelBvh& top_level, const TopLevelJob& job, InstanceEntry& entry,
                 Traversal traversal)
      : top_level_(top_level),
        job_(job),
        own_(job.scratch.top_level),
        entry_(entry),
        traversal_(traversal) {}

  /// Traces the rays that the first `count` places of `walking` list.
  [[gnu::noinline]] void trace(int count) {
    // Between rounds, each ray's stack is stored in a parking area of fixed size. Take only as many
    // rays at a time as fit there if every stack is as deep as it can be.
    const int room = (parking - widest) / ((fan - 1) * top_level_.tree.depth + 1);
    for (int first = 0; first < count; first += room)
      trace_in_rounds(own_.walking + first, min(room, count - first));
  }

 private:
  void trace_in_rounds(std::int32_t* rays, int count) {
    const int key_bits = std::bit_width(top_level_.instances.size() - 1);
    for (int round = 0; (count = walk_to_next_instances(rays, count, round)) > 0; ++round) {
      for (int i = 0; i < count; ++i) rays[i] = own_.entries[i].ray;
      const Entry* sorted = radix_sort(own_.entries, own_.spare, count, key_bits);
      for (int begin = 0, end = 0; begin < count; begin = end) {
        const BottomLevelBvh& geometry = entry_.geometry_of(sorted[begin]);
        while (end < count && &entry_.geometry_of(sorted[end]) == &geometry) ++end;
        enter_one_tree(sorted + begin, end - begin);
      }
    }
  }

  /// If enough rays of a beam enter one instance, they are traced as their own batch: they are
  /// still a beam after the transform, so they can use tiles. The entries between such batches are
  /// traced together.
  void enter_one_tree(const Entry* entries, int count) {
    int entered = 0;
    if (job_.rays.shares_origin() || job_.rays.shares_direction) {
      for (int begin = 0, end = 0; begin < count; begin = end) {
        while (end < count && entries[end].key == entries[begin].key) ++end;
        if (end - begin < thresholds.least_rays_for_own_batch) continue;
        entry_.enter(entries + entered, begin - entered, traversal_);
        entry_.enter(entries + begin, end - begin, traversal_);
        entered = end;
      }
    }
    entry_.enter(entries + entered, count - entered, traversal_);
  }

  /// Lists in `entries` each ray that has another instance to enter, and counts them. As in the
  /// interleaved traversal, several rays take turns, so that no branch depends on one of them.
  /// What is left of their stacks is parked end to end, where the next round reads it in order.
  RAYLANE_HOT [[gnu::noinline]] int walk_to_next_instances(const std::int32_t* all_rays, int count,
                                                           int round) {
    const TopLevelJob job = job_;
    const bvh::Tree& tree = top_level_.tree;
    const Node* nodes = tree.nodes.data();
    int found = 0, parked = interleaved_stacks + round % 2 * parking;
    for (int begin = 0; begin < count; begin += interleaved_rays) {
      const std::int32_t* rays = all_rays + begin;
      const int size = min(interleaved_rays, count - begin);
      Stack<Query::nearest> stacks[interleaved_rays];
      Ref next[interleaved_rays];
      std::uint64_t at_nodes = 0;

      // In the first round, start each ray at the root. Later, restore its stack, and drop the
      // boxes that lie behind its best hit.
      for (int i = 0; i < size; ++i) {
        SingleRay& ray = own_.single[rays[i]];
        const int slot = i * stack_size(tree.depth);
        if (round == 0) {
          load_ray(job, rays[i], ray);
          stacks[i].place(job, slot);
          next[i] = tree.root;
        } else {
          ray.distance = job.rays.distance[rays[i]];
          stacks[i] = {own_.stack_top[begin + i], own_.stack_bottom[begin + i]};
          stacks[i].move_to(job, slot);
          stacks[i].trim(job, ray);
          next[i] = stacks[i].pop(job);
        }
        at_nodes |= std::uint64_t{next[i].is_node()} << i;
      }

      // Step until each is at a leaf, or has finished.
      while (at_nodes != 0) {
        for (const int i : SetBits{at_nodes}) {
          const SingleRay& ray = own_.single[rays[i]];
          if (job.probe) report_visit(job_, Walk::interleaved, ray, next[i]);
          const Node& node = nodes[next[i].index()];
          stacks[i].push(job, ray, node, FacingBoxes(node, ray).intersect(ray, job.box_slack));
        }
        for (const int i : SetBits{at_nodes}) {
          next[i] = stacks[i].pop(job);
          at_nodes ^= std::uint64_t{!next[i].is_node()} << i;
        }
      }

      // Park the stacks. What is written for a ray that has finished is overwritten by the next.
      for (int i = 0; i < size; ++i) {
        stacks[i].move_to(job, parked);
        own_.stack_bottom[found] = int(stacks[i].bottom);
        own_.stack_top[found] = parked = int(stacks[i].top);
        own_.entries[found] = {rays[i], std::int32_t(next[i].index())};
        found += int(next[i] != finished);
      }
    }
    return found;
  }

  const TopLevelBvh& top_level_;
  const TopLevelJob& job_;
  TopLevelScratch& own_;
  InstanceEntry& entry_;
  Traversal traversal_;
};

}  // namespace raylane::kernel::RAYLANE_ISA
