/// Tiles in the top level. Every 64 neighbouring rays are bounded by intervals of their origins and
/// directions, and that frustum goes down the tree in their place (Boulos et al., "Geometric and
/// Arithmetic Culling Methods for Entire Ray Packets", 2006). A window's tiles that point into one
/// octant go down together, from near to far. So at a leaf, all their rays for one instance are at
/// hand, and enter it as one batch, which the bottom level traces in tiles of its own.
///
/// It wins wherever neighbouring rays are alike, or there are few instances. The rays of other
/// tiles are left to rounds.hpp.
#pragma once

#include "trace/top_level/entry.hpp"
#include "trace/traversal/packets.hpp"

namespace raylane::kernel::RAYLANE_ISA {

inline constexpr int top_level_tile_rays = 64;

/// Holds every ray whose origin and direction lie within given intervals.
class IntervalFrustum {
 public:
  IntervalFrustum() = default;

  /// Around the live rays from `begin` to `end`, of which there is at least one.
  IntervalFrustum(const TopLevelJob& job, int begin, int end) {
    Float least_t_min(infinity);
    for (int first = begin; first < end; first += lanes)
      least_t_min = min(least_t_min, select(is_live(job, first), job.t_min(first), least_t_min));
    t_min_ = smallest(least_t_min);
    refresh_t_max(job, begin, end);

    spread = 0;
    for (int axis = 0; axis < 3; ++axis) {
      const float shared = component(job.rays.source.position, axis);
      const auto origins = job.rays.shares_origin()
                               ? Interval<float>{shared, shared}
                               : range_of(job, component(job.rays.origin, axis), begin, end);
      const auto directions = range_of(job, component(job.rays.direction, axis), begin, end);
      low_[axis] = {origins.entry, safe_inverse(directions.entry)};
      high_[axis] = {origins.exit, safe_inverse(directions.exit)};
      spread += directions.exit - directions.entry;
    }
  }

  float spread;  ///< The ranges of the directions' components, added up.

  /// After hits, the frustum ends sooner.
  void refresh_t_max(const TopLevelJob& job, int begin, int end) {
    Float farthest(idle);
    for (int first = begin; first < end; first += lanes)
      farthest = max(farthest, load<Float>(job.rays.distance + first));
    t_max_ = largest(farthest);
  }

  /// A bit for each child of a node that some ray may enter. Along an axis, the frustum at distance
  /// t runs from low.origin + t·low.direction to the same for `high`. It overlaps a box while its
  /// low side is below the box's high face, and its high side above the low face. Each of those
  /// holds up to some t or from some t, as the side rises or falls.
  [[nodiscard]] unsigned touches(const Node& node, int children, float slack) const {
    unsigned touched = 0;
    for (int first = 0; first < fan; first += width<Row>) {
      Row entry(t_min_), exit(t_max_);
      for (int axis = 0; axis < 3; ++axis) {
        const Side &low = low_[axis], &high = high_[axis];
        const Row low_passes = (load<Row>(node.bounds[axis][1] + first) - low.origin) * low.inverse;
        const Row high_passes =
            (load<Row>(node.bounds[axis][0] + first) - high.origin) * high.inverse;
        if (low.inverse > 0) {
          exit = min(exit, low_passes);
        } else {
          entry = max(entry, low_passes);
        }
        if (high.inverse > 0) {
          entry = max(entry, high_passes);
        } else {
          exit = min(exit, high_passes);
        }
      }
      touched |= bits(entry < exit * slack) << first;
    }
    return touched & ((1U << children) - 1);
  }

 private:
  struct Side {
    float origin, inverse;  ///< The second is 1 / direction.
  };

  static Mask is_live(const TopLevelJob& job, int first) {
    return load<Float>(job.rays.distance + first) > Float(0);
  }

  static Interval<float> range_of(const TopLevelJob& job, const float* values, int begin, int end) {
    Float low(infinity), high(-infinity);
    for (int first = begin; first < end; first += lanes) {
      const Float value = load<Float>(values + first);
      low = min(low, select(is_live(job, first), value, low));
      high = max(high, select(is_live(job, first), value, high));
    }
    return {smallest(low), largest(high)};
  }

  Side low_[3], high_[3];
  float t_min_, t_max_;
};

class TopLevelTiles {
 public:
  TopLevelTiles(const TopLevelBvh& top_level, const TopLevelJob& job, InstanceEntry& entry,
                Traversal traversal)
      : tree_(top_level.tree),
        job_(job),
        own_(job.scratch.top_level),
        entry_(entry),
        traversal_(traversal) {}

  /// Traces the tiles that touch few instances. Lists the live rays of the others in `walking`, and
  /// counts them.
  [[gnu::noinline]] int trace() {
    TileList lists[incoherent + 1];
    const int left_over = make_tiles(lists);
    for (int kind = 0; kind <= incoherent; ++kind) {
      if (lists[kind].count == 0) continue;
      // The octant only orders the visits. Incoherent tiles have none, so any will do.
      octant_ = kind == incoherent ? 0 : kind;
      visit(tree_.root, lists[kind]);
      enter_waiting();
    }
    return left_over;
  }

 private:
  static constexpr int most_tiles = window_rays / top_level_tile_rays;
  /// Coherent tiles are listed by the octant of their directions, and the others after those.
  static constexpr int incoherent = 8;

  struct TileList {
    int count = 0;
    std::uint8_t tiles[most_tiles];

    void add_if(bool condition, int tile) {
      if (condition) tiles[count++] = tile;
    }
  };

  [[nodiscard]] static int begin_of(int tile) { return tile * top_level_tile_rays; }
  [[nodiscard]] int end_of(int tile) const { return min(begin_of(tile + 1), job_.rays.count); }

  RAYLANE_HOT int make_tiles(TileList* lists) {
    int left_over = 0;
    for (int tile = 0; begin_of(tile) < job_.rays.count; ++tile) {
      const int begin = begin_of(tile), end = end_of(tile), leader = job_.first_live(begin, end);
      if (leader == end) continue;
      frusta_[tile] = IntervalFrustum(job_, begin, end);
      const bool coherent = frusta_[tile].spread < thresholds.coherent_tile_spread;
      const int most = coherent ? thresholds.most_instances_per_coherent_tile
                                : thresholds.most_instances_per_incoherent_tile;
      if (const int touched = count_instances(tile, most); touched <= most) {
        lists[coherent ? octant_of(job_.direction_of(leader)) : incoherent].add_if(touched > 0,
                                                                                   tile);
        continue;
      }
      for (int first = begin; first < end; first += lanes)
        left_over += compress(own_.walking + left_over, lane_numbers() + first, job_.live(first));
    }
    return left_over;
  }

  [[nodiscard]] unsigned touched_children(int tile, Ref node) const {
    if (job_.probe) job_.probe->lanes(Stage::cull, node.count(), fan, width<Row>);
    return frusta_[tile].touches(tree_.nodes[node.index()], node.count(), job_.box_slack);
  }

  /// How many instances a tile's frustum touches. It stops counting once that is above `most`.
  [[nodiscard]] int count_instances(int tile, int most) const {
    Ref stack[stack_size(bvh::Tree::deepest)];
    stack[0] = tree_.root;
    int count = 0;
    for (int top = 1; top > 0 && count <= most;) {
      const Ref node = stack[--top];
      for (const int child : SetBits{touched_children(tile, node)}) {
        stack[top] = tree_.nodes[node.index()].child[child];
        const bool is_node = stack[top].is_node();
        top += int(is_node);
        count += int(!is_node);
      }
    }
    return count;
  }

  RAYLANE_HOT [[gnu::noinline]] void visit(Ref top, const TileList& list) {
    const Node& node = tree_.nodes[top.index()];
    if (job_.probe) {
      for (int i = 0; i < list.count; ++i)
        job_.report_arrival(Walk::tile, top, begin_of(list.tiles[i]), end_of(list.tiles[i]));
    }
    std::uint8_t touched[most_tiles];
    unsigned touched_by_any = 0;
    for (int i = 0; i < list.count; ++i)
      touched_by_any |= touched[i] = touched_children(list.tiles[i], top);

    for (int rank = 0; rank < top.count(); ++rank) {
      const int child = node.order[octant_][rank];
      if ((touched_by_any >> child & 1) == 0) continue;
      TileList going;
      for (int i = 0; i < list.count; ++i) going.add_if(touched[i] >> child & 1, list.tiles[i]);
      if (node.child[child].is_node()) {
        visit(node.child[child], going);
      } else {
        visit_instance(top, child, going);
      }
    }
  }

  RAYLANE_HOT [[gnu::noinline]] void visit_instance(Ref parent, int child, const TileList& list) {
    const int count = list_entering_rays(parent, child, list);
    if (count >= thresholds.least_rays_for_own_batch) {
      entry_.enter(own_.entries, count, traversal_);
    } else if (count > 0) {
      wait_for_company(count);
    }
    for (int i = 0; i < list.count; ++i) {
      const int tile = list.tiles[i];
      frusta_[tile].refresh_t_max(job_, begin_of(tile), end_of(tile));
    }
  }

  /// Lists in `entries` the rays that enter an instance's box, and returns how many it has listed.
  /// If they fill at least three quarters of their packets, the packets are listed whole, as those
  /// can be moved with vector loads and stores.
  int list_entering_rays(Ref parent, int child, const TileList& list) {
    const Node& node = tree_.nodes[parent.index()];
    Entry* packets = own_.spare;  // The first ray of each, and a bit for each ray that enters.
    int packet_count = 0, ray_count = 0;
    for (int i = 0; i < list.count; ++i) {
      const int tile = list.tiles[i];
      // Hits in this node's nearer children may have hidden the instance since it was tested.
      if ((touched_children(tile, parent) >> child & 1) == 0) continue;
      for (int first = begin_of(tile), end = end_of(tile); first < end; first += lanes) {
        if (job_.probe && job_.live(first) != 0) {
          job_.report_arrival(Walk::packet, node.child[child], first, first + lanes);
          job_.probe->packet_test(Stage::box, 0, first, job_.live(first), lanes);
        }
        const unsigned entering = PacketSlabs(job_, first).enter(node, child, job_.box_slack);
        packets[packet_count] = {first, std::int32_t(entering)};
        packet_count += int(entering != 0);
        ray_count += std::popcount(entering);
      }
    }

    const auto instance = std::int32_t(node.child[child].index());
    const bool whole = 4 * ray_count >= 3 * lanes * packet_count;
    Entry* next = own_.entries;
    for (int i = 0; i < packet_count; ++i) {
      const auto [first, entering] = packets[i];
      if (whole) {
        for (int lane = 0; lane < lanes; ++lane) *next++ = {first + lane, instance};
      } else {
        for (const int lane : SetBits{unsigned(entering)}) *next++ = {first + lane, instance};
      }
    }
    return int(next - own_.entries);
  }

  /// A few rays would not fill the interleaved traversal, so they wait for more that enter the same
  /// bottom-level tree. Until they are traced their hits cull nothing, so they do not wait long.
  void wait_for_company(int count) {
    if (waiting_count_ > 0 &&
        &entry_.geometry_of(waiting_[0]) != &entry_.geometry_of(own_.entries[0]))
      enter_waiting();
    for (int i = 0; i < count; ++i) waiting_[waiting_count_++] = own_.entries[i];
    if (waiting_count_ >= thresholds.least_rays_for_own_batch) enter_waiting();
  }

  void enter_waiting() {
    entry_.enter(waiting_, waiting_count_, traversal_);
    waiting_count_ = 0;
  }

  const bvh::Tree& tree_;
  const TopLevelJob& job_;
  TopLevelScratch& own_;
  InstanceEntry& entry_;
  Traversal traversal_;
  int octant_ = 0;
  IntervalFrustum frusta_[most_tiles];
  Entry waiting_[2 * largest_batch_threshold];
  int waiting_count_ = 0;
};

}  // namespace raylane::kernel::RAYLANE_ISA
