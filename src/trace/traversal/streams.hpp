/// Stream traversal, after Barringer and Akenine-Möller, "Dynamic Ray Stream Traversal" (2014), and
/// the ordered streams of Fuetterling et al. (2015). Thousands of rays of one octant go down the
/// tree together, as a list. At a node, one loop tests each ray against the 8 boxes, as a single
/// ray would be, and notes which children it enters. Each child in turn then gets the list of its
/// own rays.
///
/// It wins for rays that have little in common, such as bounces. No lane idles, the loop has no
/// branch to mispredict, its steps overlap, and the node is fetched once. Where a list has become
/// too short for that, its rays go on in the interleaved traversal.
#pragma once

#include "trace/traversal/interleaved.hpp"

namespace raylane::kernel::RAYLANE_ISA {

/// Takes lists of rays down the tree. The caller first loads the rays into `scratch.single`.
template <Query Q>
class Stream {
 public:
  explicit Stream(const Job<Q>& job) : job_(job), interleaved_(job) {}

  /// Adds the `chosen` rays from `first` on in `scratch.single` to the list for the next descent.
  void add(int first, unsigned chosen) {
    count_ += compress(job_.scratch.lists + count_, lane_numbers() + first, chosen);
  }

  /// Takes the list down from `node`. Its rays are of one octant, and so agree on the order of each
  /// node's children.
  void descend(Ref node) {
    send(job_.scratch.lists, count_, node);
    count_ = 0;
  }

  /// The same for rays of any octants.
  void descend_by_octant(Ref node) {
    StreamRay* list = job_.scratch.lists;
    unsigned octants = 0;
    for (int i = 0; i < count_; ++i)
      octants |= list[i].routes = 1U << job_.scratch.single[list[i].ray].octant;
    end_list(list, count_);
    for (const int octant : SetBits{octants}) send_some(list, count_, octant, node);
    count_ = 0;
  }

  /// The same for rays that are too few to split by octant.
  void interleave(Ref node) {
    interleaved_.add(job_.scratch.lists, count_, node);
    count_ = 0;
  }

  void finish() { interleaved_.finish(); }

 private:
  /// A long list's rays do not fit the first-level cache. Each is fetched this many steps early,
  /// which makes bounces 1.02 to 1.03 times as fast.
  static constexpr int prefetch_distance = widest;

  /// Follows a list with entries that take no route. The prefetches look that far beyond its end,
  /// and `send_some` up to a vector.
  static void end_list(StreamRay* list, int count) {
    static_assert(prefetch_distance >= lanes);
    for (int i = 0; i < prefetch_distance; i += lanes) store_bits(list + count + i, Int(0));
  }

  /// Sends to `to` those rays of a list that have the bit `route`. The lists form a stack, so
  /// theirs is written after the one that it is drawn from. The gap between them keeps that list's
  /// end, which is read again for each child.
  void send_some(StreamRay* list, int count, int route, Ref to) {
    StreamRay* some = list + count + lanes;
    int size = 0, first = 0;
    do {
      const Int each = load_bits(list + first);
      const Int bit_as_sign = each << (15 - route);  // `routes` is the upper half of a StreamRay.
      size += compress(some + size, each, bits(float_mask(bit_as_sign < Int(0))));
    } while ((first += lanes) < count);
    send(some, size, to);
  }

  void send(StreamRay* list, int count, Ref to) {
    if (to.is_node() && count < thresholds.least_stream_at_node)
      return interleaved_.add(list, count, to);
    if (job_.probe) {
      for (int i = 0; i < count; ++i)
        report_visit(job_, Walk::stream, job_.scratch.single[list[i].ray], to);
    }
    if (to.is_node()) return visit(job_.geometry.node(to), list, count);
    with_leaf(job_.geometry, to, [&](const auto& leaf) { visit(leaf, to.count(), list, count); });
  }

  RAYLANE_HOT [[gnu::noinline]] void visit(const Node& node, StreamRay* list, int count) {
    const SingleRay* rays = job_.scratch.single;
    const FacingBoxes boxes(node, rays[list[0].ray]);
    const float slack = job_.box_slack;
    end_list(list, count);
    unsigned entered = 0;
    for (int i = 0; i < count; ++i) {
      __builtin_prefetch(rays + list[i + prefetch_distance].ray);
      entered |= list[i].routes = boxes.intersect(rays[list[i].ray], slack).places();
    }

    std::int32_t places[fan];
    const Selection children(node.order[rays[list[0].ray].octant].digits, entered);
    children.list(places);
    for (int i = 0; i < children.count; ++i) job_.prefetch(node.child[places[i]]);
    for (int i = 0; i < children.count; ++i)
      send_some(list, count, places[i], node.child[places[i]]);
  }

  /// Most tests find nothing, so a first loop without branches only notes which did.
  template <class S>
  RAYLANE_HOT [[gnu::noinline]] void visit(const Leaf<S>& shared_leaf, int size,
                                           const StreamRay* list, int count) {
    constexpr int at_a_time = 64;  // One for each bit of `promising`.
    const Job<Q> job = job_;       // With copies, what depends on the leaf alone leaves the loop.
    const Leaf<S> leaf = shared_leaf;
    SingleRay* rays = job.scratch.single;
    for (; count > 0; count -= at_a_time, list += at_a_time) {
      Candidates found[at_a_time];
      std::uint64_t promising = 0;
      for (int i = 0; i < min(at_a_time, count); ++i) {
        find_candidates(job, rays[list[i].ray], leaf, size, found[i]);
        promising |= std::uint64_t{found[i].places != 0} << i;
      }
      for (const int i : SetBits{promising})
        resolve_hits(job, rays[list[i].ray], shared_leaf, found[i]);
    }
  }

  const Job<Q>& job_;
  InterleavedTraversal<Q> interleaved_;
  int count_ = 0;
};

/// Collects up to a window of rays, splits them by octant, and traces each part as a stream from
/// the root.
template <Query Q>
class WindowStream {
 public:
  explicit WindowStream(const Job<Q>& job) : job_(job) {}

  /// Queues the live rays of the packet that starts at ray `first`, each as 8 × its number + its
  /// octant.
  RAYLANE_HOT void add(int first, Reason reason) {
    if (job_.probe) {
      job_.report_taken(Traversal::streams, reason, first, first + lanes);
      job_.report_arrival(Walk::join_stream, job_.geometry.tree.root, first, first + lanes);
    }
    const Int octant = octant_of<Int>(load(job_.rays.direction, first));
    count_ += compress(job_.scratch.queued + count_, (lane_numbers() + first) << 3 | octant,
                       job_.live(first));
  }

  RAYLANE_HOT [[gnu::noinline]] void trace() const {
    Scratch& scratch = job_.scratch;
    if (count_ == 0) return;
    store(scratch.queued + count_, Int(0));
    if (count_ < least_stream) return trace(scratch.queued, count_);
    for (int octant = 0; octant < 8; ++octant) {
      int count = 0;
      for (int first = 0; first < count_; first += lanes) {
        const Int rays = load<Int>(scratch.queued + first);
        const unsigned matching = bits(float_mask((rays & Int(7)) == Int(octant)));
        count += compress(scratch.in_octant + count, rays, matching & bits_below(count_ - first));
      }
      store(scratch.in_octant + count, Int(0));
      const int parts = (count + stream_rays - 1) / stream_rays;
      for (int part = 0; part < parts; ++part) {
        const int begin = count * part / parts, end = count * (part + 1) / parts;
        trace(scratch.in_octant + begin, end - begin);
      }
    }
  }

 private:
  /// Whole vectors of `queued` are read, so what follows the last must name rays too.
  void trace(const std::int32_t* queued, int count) const {
    Stream<Q> stream(job_);
    const Job<Q> job = job_;  // A copy stays in registers.
    for (int first = 0; first < count; first += lanes) {
      std::int32_t numbers[lanes];
      store(numbers, load<Int>(queued + first) >> 3);
      gather_rays(job, numbers, job.scratch.single + first);
      stream.add(first, bits_below(count - first));
    }
    if (count_ < least_stream) {
      stream.interleave(job.geometry.tree.root);
    } else {
      stream.descend(job.geometry.tree.root);
    }
    stream.finish();
  }

  const Job<Q>& job_;
  int count_ = 0;
};

}  // namespace raylane::kernel::RAYLANE_ISA
