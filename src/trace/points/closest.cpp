// Finds the primitive that is nearest to each point.
//
// It is the branch-and-bound search of Roussopoulos, Kelley and Vincent ("Nearest Neighbor
// Queries", SIGMOD 1995): go down the tree, nearest child first, and skip each box that is farther
// than the best primitive so far. Here a packet of neighbouring points goes down together, as rays
// do in Wald et al., "Interactive Rendering with Coherent Ray Tracing", 2001. At a node, a lane
// holds a point. At a leaf, a lane holds a primitive, and only the points that need that leaf are
// tested. Before either is opened, an oriented box turns more points away: see
// geometry/points/oriented_boxes.hpp.
//
// Packets win where neighbours need the same nodes, which is when the points lie closer to each
// other than to the surface, or than a leaf is wide. The caller sorts them to bring that about. The
// worst case is a point that is equally far from much of the mesh, such as the centre of a ball.
#include "core/thresholds.hpp"
#include "trace/entry_points.hpp"
#include "trace/points/float64.hpp"
#include "trace/points/shapes.hpp"

namespace raylane::kernel::RAYLANE_ISA {
namespace {

/// A packet is several vectors of points, which share the work of opening a node or a leaf. With
/// 16 or 64 points, the speed is within a tenth of this.
constexpr int packet_points = 32;
/// A bit for each point of a packet.
using PointSet = std::uint64_t;

PointSet first_points(int count) { return ~PointSet{0} >> (64 - count); }

/// The points of a packet, in the coordinates of one tree.
struct PointPacket {
  alignas(64) float x[packet_points], y[packet_points], z[packet_points];
  /// Each point's squared search radius, which shrinks to its best primitive so far, as a ray's
  /// t_max does. It is negative where there is no point.
  alignas(64) float limit[packet_points];
  double scale[packet_points];  ///< A length here, over the same length in the world.

  /// The points for which `squared_distance(points)` is at most the limit. Equality counts, as a
  /// box at that distance may hold a tie.
  template <class Distance>
  [[nodiscard]] PointSet within_limit(const Distance& squared_distance) const {
    PointSet found = 0;
    for (int i = 0; i < packet_points; i += lanes) {
      const Vector3<Float> points{load<Float>(x + i), load<Float>(y + i), load<Float>(z + i)};
      found |= PointSet{bits(squared_distance(points) <= load<Float>(limit + i))} << i;
    }
    return found;
  }

  /// Stores point i. `own_scale` is a length in this tree over the same length in the world.
  void set_point(int i, const Vec3& point, double own_scale) {
    const double shrinking = shrinking_of(point);
    x[i] = float(point.x * shrinking);
    y[i] = float(point.y * shrinking);
    z[i] = float(point.z * shrinking);
    scale[i] = own_scale * shrinking;
  }

  /// A distance in the world as a limit for point i. Every shape is nearer than twice
  /// `farthest_point`, so a larger distance, whose square might overflow, is no limit at all.
  [[nodiscard]] float limit_for(int i, double world_distance) const {
    const double here = world_distance * scale[i];
    return here < 2 * farthest_point ? float(here * here) : infinity;
  }

  [[nodiscard]] Vector3<Row> in_every_lane(int i) const {
    return {Row(x[i]), Row(y[i]), Row(z[i])};
  }
};

/// Bounds each of a node's boxes after the stretch has been applied to it, by interval arithmetic
/// (Arvo, "Transforming Axis-Aligned Bounding Boxes", 1990). The stretch is upper triangular.
void stretch_bounds(const ChildBounds& from, const Vector3<Vec3f>& stretch, ChildBounds& to) {
  for (int child = 0; child < fan; child += width<Row>) {
    for (int axis = 0; axis < 3; ++axis) {
      Row low(0), high(0);
      for (int term = axis; term < 3; ++term) {
        const Row factor(component(component(stretch, axis), term));
        const Row a = factor * load<Row>(from[term][0] + child);
        const Row b = factor * load<Row>(from[term][1] + child);
        low += min(a, b);
        high += max(a, b);
      }
      store(to[axis][0] + child, low);
      store(to[axis][1] + child, high);
    }
  }
}

Float squared_distance_to(const OrientedBox& box, const Vector3<Float>& point) {
  Float sum(0);
  for (const auto& [axis, middle, half] : box.slabs) {
    const Float along = point.x * axis.x - middle + point.y * axis.y + point.z * axis.z;
    const Float gap = max(abs(along) - half, Float(0));
    sum += gap * gap;
  }
  return sum;
}

/// The least and the greatest of a packet's values.
struct Range {
  float low, high;

  explicit Range(const float (&values)[packet_points]) {
    Float least = load<Float>(values), most = least;
    for (int i = lanes; i < packet_points; i += lanes) {
      least = min(least, load<Float>(values + i));
      most = max(most, load<Float>(values + i));
    }
    low = smallest(least);
    high = largest(most);
  }
};

/// Which children of a node a packet may need, and in what order. Here a lane holds a child. A
/// child is needed if the gap between its box and the packet's box is at most the packet's largest
/// limit. The children are ordered by their distances from the centre of the packet's box.
struct ChildOrder {
  ChildOrder(const ChildBounds& bounds, int children, const Range (&packet)[3], float limit) {
    using Keys [[gnu::vector_size(4 * fan)]] = std::int32_t;
    float from_centre[fan];
    for (int child = 0; child < fan; child += width<Row>) {
      Row between_boxes(0), to_centre(0);
      for (int axis = 0; axis < 3; ++axis) {
        const Row low = load<Row>(bounds[axis][0] + child),
                  high = load<Row>(bounds[axis][1] + child);
        const Row gap = max(max(low - packet[axis].high, packet[axis].low - high), Row(0));
        const Row centre((packet[axis].low + packet[axis].high) / 2);
        const Row away = centre - min(max(centre, low), high);
        between_boxes += gap * gap;
        to_centre += away * away;
      }
      store(from_centre + child, to_centre);
      needed |= bits(between_boxes <= Row(limit)) << child;
    }
    needed &= (1U << children) - 1;

    // Rank the children without a branch. A key is a distance's bits, which order as positive
    // floats do, with the child's place in the lowest 3 to break ties. A child that is not needed
    // gets the key 0. A true comparison is −1, so subtracting it counts the larger keys.
    constexpr Keys places{0, 1, 2, 3, 4, 5, 6, 7};
    Keys keys, ranks{};
    __builtin_memcpy(&keys, from_centre, sizeof keys);
    keys = ((keys & -fan) | places) + 1;
    keys &= ((Keys{} + int(needed)) >> places & 1) != 0;
    for (int other = 0; other < fan; ++other) ranks -= keys < keys[other];
    __builtin_memcpy(farther, &ranks, sizeof ranks);
  }

  unsigned needed = 0;
  std::int32_t farther[fan];  ///< For each needed child, how many others are farther.
};

/// Tells the probe what one packet does. A lane counts as busy if its point has reached the node.
struct PacketReporter {
  Probe* probe;  ///< If this is null, none of the functions below may be called.
  int first;     ///< The index of the packet's first point.

  /// The packet opens a node, and will test the boxes of `tested` of its children.
  [[gnu::cold, gnu::noinline]] void node(Ref ref, PointSet points, int tested) const {
    for (int i = 0; i < packet_points; i += lanes) probe->visit_node(first + i, live(points, i));
    probe->lanes(Stage::cull, ref.count(), fan, width<Row>);
    for (int child = 0; child < tested; ++child) box(points);
  }

  [[gnu::cold, gnu::noinline]] void box(PointSet points) const {
    for (int i = 0; i < packet_points; i += lanes)
      probe->packet_test(Stage::box, 0, first + i, live(points, i), lanes);
  }

  /// Each point meets the primitives of a leaf, `at_once` at a time.
  [[gnu::cold, gnu::noinline]] void leaf(Ref ref, PointSet points, int at_once) const {
    for (const int i : SetBits{points}) {
      for (int left = ref.count(); left > 0; left -= at_once)
        probe->ray_test(Stage::primitive, ref.type(), first + i, min(left, at_once), at_once);
    }
  }

  static unsigned live(PointSet points, int i) { return unsigned(points >> i) & bits_below(lanes); }
};

/// Calls `visit(leaf, points)` for each leaf whose box is within the limit of some points, and that
/// call may lower their limits. A child's box is tested when it leaves the stack, by when the
/// limits have shrunk the most. `oriented` and `stretch` may be null.
template <class Visit>
void walk_nearest_first(const bvh::Tree& tree, const OrientedBox* oriented,
                        const Vector3<Vec3f>* stretch, const PointPacket& packet, PointSet active,
                        const PacketReporter& report, const Visit& visit) {
  // An entry names a child as 8 × its parent's index + its place there. The nearest is on top.
  std::uint32_t stack[(fan - 1) * bvh::Tree::deepest + 1];
  int size = 0;
  const Range ranges[]{Range(packet.x), Range(packet.y), Range(packet.z)};
  ChildBounds stretched;
  const auto bounds_of = [&](const bvh::Node& node) -> const ChildBounds& {
    if (!stretch) [[likely]]
      return node.bounds;
    stretch_bounds(node.bounds, *stretch, stretched);
    return stretched;
  };

  const auto push_children = [&](Ref ref, PointSet points) {
    const ChildOrder order(bounds_of(tree.nodes[ref.index()]), ref.count(), ranges,
                           Range(packet.limit).high);
    for (const int child : SetBits{order.needed})
      stack[size + order.farther[child]] = std::uint32_t(fan * ref.index() + child);
    size += std::popcount(order.needed);
    if (report.probe) report.node(ref, points, std::popcount(order.needed));
  };

  push_children(tree.root, active);
  while (size > 0) {
    const std::uint32_t entry = stack[--size];
    const bvh::Node& parent = tree.nodes[entry / fan];
    const int child = int(entry % fan);
    if (oriented) __builtin_prefetch(oriented + entry);
    const ChildBounds& bounds = bounds_of(parent);
    PointSet near = packet.within_limit(
        [&](const auto& points) { return squared_distance_to_child(bounds, child, points); });
    if (near == 0) continue;
    if (oriented) {
      if (report.probe) report.box(near);
      near &= packet.within_limit(
          [&](const auto& points) { return squared_distance_to(oriented[entry], points); });
    }
    if (near == 0) continue;
    const Ref ref = parent.child[child];
    ref.is_node() ? push_children(ref, near) : visit(ref, near);
  }
}

/// The search of one packet in one instance.
class InstanceSearch {
 public:
  /// `limits` are those of the packet's points, which are the query's from `first` on.
  InstanceSearch(const ClosestQuery& query, std::int32_t instance, int first, PointSet active,
                 const double* limits)
      : query_(query),
        instance_(instance),
        bvh_(*query.top_level.instances[instance].bvh),
        metric_(query.metrics[instance]),
        points_(query.points + first),
        active_(active),
        report_{query.probe, first} {
    const LocalFrame& frame = query.top_level.frame;
    const bool is_in_place = instance == 0 && query.top_level.first_is_in_place;
    const Vec3& pivot = query.top_level.instances[instance].pivot;
    for (int i = 0; i < packet_points; ++i) {
      const bool is_active = (active >> i & 1) != 0;
      const Vec3 point = frame.to_local(points_[is_active ? i : std::countr_zero(active)]);
      packet_.set_point(i, is_in_place ? point : metric_.rows * (point - pivot),
                        frame.scale * metric_.scale);
      packet_.limit[i] = is_active ? packet_.limit_for(i, limits[i]) : -1;
      best_[i] = key_of(packet_.limit[i], no_primitive);
    }
  }

  /// Lowers the limits of the points for which it finds something.
  void run(double* limits, Nearest* nearest) {
    // A stretch would turn an oriented box into a slanted one, whose distance is not simple.
    const bool uses_oriented = thresholds.use_oriented_boxes && !metric_.is_stretched;
    walk_nearest_first(bvh_.tree, uses_oriented ? oriented_boxes_of(bvh_) : nullptr,
                       metric_.is_stretched ? &metric_.stretch : nullptr, packet_, active_, report_,
                       [&](Ref leaf, PointSet active) { visit(leaf, active); });
    for (int i = 0; i < packet_points; ++i) {
      if (std::int32_t(best_[i]) == no_primitive) continue;
      limits[i] = sqrt(packet_.limit[i]) / packet_.scale[i];
      nearest[i] = {instance_, std::int32_t(best_[i]) - 1};
    }
  }

 private:
  /// A key has a squared distance in its upper 32 bits, and a primitive's number plus 1 in its
  /// lower. The least key is then the nearest, and is found with no branch. Of primitives that tie,
  /// each row offers the one in its first lane, and the lowest number among those wins. That need
  /// not be the earliest of all, but within one tree it does not depend on the order of the visits.
  static constexpr std::int32_t no_primitive = 0;
  static std::uint64_t key_of(float squared_distance, std::int32_t number) {
    return std::uint64_t{std::bit_cast<std::uint32_t>(squared_distance)} << 32 |
           std::uint32_t(number);
  }

  /// Keeps the nearest of a row of primitives, if it beats point i's best so far.
  template <class F>
  void keep_nearest(int i, const F& squared_distances, const std::int32_t* primitives) {
    const float least = smallest(squared_distances);
    int place = 0;
    if constexpr (width<F> > 1) place = first_lane(bits(squared_distances <= F(least)));
    const std::uint64_t key = key_of(least, primitives[place] + 1);
    best_[i] = key < best_[i] ? key : best_[i];
    packet_.limit[i] = std::bit_cast<float>(std::uint32_t(best_[i] >> 32));
  }

  void visit(Ref ref, PointSet active) {
    const bool has_triangles = ref.type() == Types::index<Triangle>;
    if (report_.probe)
      report_.leaf(ref, active, has_triangles || !metric_.is_stretched ? width<Row> : 1);
    if (has_triangles) [[likely]] {
      visit_triangles(bvh_.leaf<Triangle>(ref), ref.count(), active);
    } else {
      with_solid_type(ref, [&]<class S> { visit_solids(bvh_.leaf<S>(ref), ref.count(), active); });
    }
  }

  void visit_triangles(const Leaf<Triangle>& leaf, int count, PointSet active) {
    for (int place = 0; place < count; place += width<Row>) {
      Packed<Triangle, Row> corners = row_of(leaf, place);
      if (metric_.is_stretched) {
        const auto stretch = rows_of<Row>(metric_.stretch);
        corners = {stretch * corners.a, stretch * corners.b, stretch * corners.c};
      }
      const FramedTriangles triangles(corners);
      for (const int i : SetBits{active})
        keep_nearest(i, triangles.squared_distance(packet_.in_every_lane(i)),
                     leaf.primitive + place);
    }
  }

  template <class S>
  [[gnu::noinline]] RAYLANE_HOT void visit_solids(const Leaf<S>& leaf, int count, PointSet active) {
    for (const int i : SetBits{active}) {
      if (metric_.is_stretched) {
        // The distance to a stretched solid has no closed form.
        for (int place = 0; place < count; ++place) {
          const double distance =
              distance_to_solid(query_.top_level, instance_, leaf.primitive[place], points_[i]);
          keep_nearest(i, packet_.limit_for(i, distance), leaf.primitive + place);
        }
        continue;
      }
      for (int place = 0; place < count; place += width<Row>) {
        keep_nearest(
            i, squared_distance_to_solid<S, Row>(row_of(leaf, place), packet_.in_every_lane(i)),
            leaf.primitive + place);
      }
    }
  }

  const ClosestQuery& query_;
  std::int32_t instance_;
  const BottomLevelBvh& bvh_;
  const Metric& metric_;
  const Vec3* points_;
  PointSet active_;
  PacketReporter report_;
  PointPacket packet_;
  std::uint64_t best_[packet_points];
};

[[gnu::noinline]] RAYLANE_HOT void search_instance(const ClosestQuery& query, std::int32_t instance,
                                                   int first, PointSet active, double* limits) {
  InstanceSearch(query, instance, first, active, limits).run(limits, query.nearest + first);
}

/// Searches with one packet: first the instances that lie outside the top level's tree, and then
/// that tree. Returns how often points entered an instance from it.
int search_top_level(const ClosestQuery& query, int first, int count) {
  const TopLevelBvh& top = query.top_level;
  double limits[packet_points];
  for (int i = 0; i < count; ++i) {
    limits[i] = query.limits[first + i];
    query.nearest[first + i] = {no_hit, no_hit};
  }
  for (std::int32_t instance = 0; instance < top.outside_count; ++instance)
    search_instance(query, instance, first, first_points(count), limits);
  if (top.tree.nodes.empty()) return 0;

  PointPacket packet;
  for (int i = 0; i < packet_points; ++i) {
    packet.set_point(i, top.frame.to_local(query.points[first + min(i, count - 1)]),
                     top.frame.scale);
    packet.limit[i] = i < count ? packet.limit_for(i, limits[i]) : -1;
  }
  int entries = 0;
  const auto enter = [&](Ref leaf, PointSet active) {
    search_instance(query, std::int32_t(leaf.index()), first, active, limits);
    for (const int i : SetBits{active}) packet.limit[i] = packet.limit_for(i, limits[i]);
    entries += std::popcount(active);
  };
  walk_nearest_first(top.tree, nullptr, nullptr, packet, first_points(count), {query.probe, first},
                     enter);
  return entries;
}

}  // namespace

RAYLANE_HOT std::int64_t find_closest(const ClosestQuery& query) {
  std::int64_t entries = 0;
  for (int first = 0; first < query.count; first += packet_points)
    entries += search_top_level(query, first, min(packet_points, query.count - first));
  return entries;
}

}  // namespace raylane::kernel::RAYLANE_ISA
