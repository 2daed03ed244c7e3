/// Stream traversal, for rays that have nothing in common: thousands go down the tree together.
/// Each is tested as a single ray is, but all that reach a node are tested in one loop. That loop
/// has no branch to mispredict, its steps overlap, and the node is fetched once.
#pragma once

#include "kernel/traversal/single.hpp"

namespace raylane::kernel::RAYLANE_ISA {

/// Copies the first `count` of `values` for which `keep(tag)` holds, and counts them.
template <class Keep>
inline int filter(const std::int32_t* values, const std::int32_t* tags, int count,
                  std::int32_t* kept, const Keep& keep) {
  int total = 0;
  for (int first = 0; first < count; first += lanes) {
    const unsigned within = bits(float_mask(lane_numbers() < Int(count - first)));
    const unsigned chosen = bits(float_mask(keep(load<Int>(tags + first)))) & within;
    total += compress(kept + total, load<Int>(values + first), chosen);
  }
  return total;
}

/// Tests the stream's `count` rays listed in `rays` against a leaf of `size` primitives. Most miss,
/// and choosing among a row of hits is a long chain of steps. So a first loop only notes who hit.
template <class S, class Job>
inline void test_stream(const Job& job, const Leaf<S>& leaf, int size, const std::int32_t* rays,
                        int count) {
  constexpr int group = 64;  // Rays whose hits one word notes.
  constexpr int few = 4;     // Fewer rays do not repay a second loop.
  LoneRay* stream = job.scratch.stream;
  if (count < few) {
    for (int i = 0; i < count; ++i) test_ray(job, stream[rays[i]], leaf, size);
    return;
  }
  for (int place = 0; place == 0 || (width<Row> < fan && place < size); place += width<Row>) {
    for (int first = 0; first < count; first += group) {
      Row t[group];
      std::uint64_t hit = 0;
      for (int i = 0; i < group && first + i < count; ++i) {
        const LoneRay& ray = stream[rays[first + i]];
        t[i] = distances(job, ray, leaf, place, size);
        hit |= std::uint64_t(bits(t[i] < Row(ray.distance * box_slack)) != 0) << i;
      }
      for (const int i : SetBits{hit}) {
        keep_best<Job::query>(stream[rays[first + i]], t[i], leaf.primitive + place);
      }
    }
  }
}

/// `level` lists the `count` rays that have reached `node`, as indices into the stream.
template <class Job>
RAYLANE_HOT [[gnu::noinline]] void walk_stream(const Job& job, int octant, const Node& node,
                                               StreamLevel* level, int count) {
  LoneRay* stream = job.scratch.stream;
  const FacingBoxes boxes(node, octant);
  unsigned entered = 0;
  for (int i = 0; i < count; ++i) {
    level->children[i] = boxes.entered_by(job, stream[level->rays[i]], child_count(node));
    entered |= level->children[i];
  }

  StreamLevel* next = level + 1;

  for (const int child : NearToFar(node, octant, entered)) {
    const Int bit(1 << child);
    const int going = filter(level->rays, level->children, count, next->rays,
                             [&](const Int& children) { return (children & bit) == bit; });
    const Ref ref = node.child[child];
    if (ref.is_node()) {
      walk_stream(job, octant, job.geometry.nodes[ref.index()], next, going);
      continue;
    }
    with_leaf(job.geometry, ref,
              [&](const auto& leaf) { test_stream(job, leaf, ref.count(), next->rays, going); });
  }
}

/// Collects rays, and traces them in one stream for each octant of directions, since the rays of
/// an octant agree on the order of a node's children.
template <class Job>
class Streams {
 public:
  explicit Streams(const Job& job) : job_(job) {}

  RAYLANE_HOT void add(int begin, int end) {
    for (int first = begin; first < end; first += lanes) {
      const Vector direction = load(job_.rays.direction, first);
      const auto sign = [](const Float& x, int bit) {
        return (std::bit_cast<Int>(x) >> 31) & Int(bit);
      };
      const Int octant = sign(direction.x, 1) | sign(direction.y, 2) | sign(direction.z, 4);
      compress(job_.scratch.octant + count_, octant, job_.live(first));
      count_ += compress(job_.scratch.waiting + count_, lane_numbers() + first, job_.live(first));
    }
  }

  void trace() const {
    job_.probe.take(Traversal::streams, count_);
    Scratch& scratch = job_.scratch;
    for (int octant = 0; octant < 8; ++octant) {
      const int count = filter(scratch.waiting, scratch.octant, count_, scratch.in_octant,
                               [&](const Int& each) { return each == Int(octant); });
      const int parts = (count + block_rays - 1) / block_rays;
      for (int part = 0; part < parts; ++part) {
        const int begin = count * part / parts, end = count * (part + 1) / parts;
        trace_octant(octant, scratch.in_octant + begin, end - begin);
      }
    }
  }

 private:
  RAYLANE_HOT void trace_octant(int octant, const std::int32_t* indices, int count) const {
    Scratch& scratch = job_.scratch;
    for (int i = 0; i < count; ++i) {
      scratch.stream[i] = take_ray(job_, indices[i]);
      scratch.levels[0].rays[i] = i;
    }
    walk_stream(job_, octant, job_.geometry.nodes[0], scratch.levels.get(), count);
    for (int i = 0; i < count; ++i) give_back(job_, scratch.stream[i]);
  }

  const Job& job_;
  int count_ = 0;
};

}  // namespace raylane::kernel::RAYLANE_ISA
