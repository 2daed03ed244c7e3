// Adds up the solid angles that a layer of the world subtends at each point.
//
// Over 4π, that is the generalised winding number of Jacobson, Kavan and Sorkine-Hornung ("Robust
// Inside-Outside Segmentation using Generalized Winding Numbers", SIGGRAPH 2013). It is 1 inside a
// closed surface and 0 outside, and changes smoothly across a hole. The sum is a Barnes-Hut walk,
// as in Barill et al., "Fast Winding Numbers for Soups and Clouds", SIGGRAPH 2018: a node that is
// far from the point counts by its expansion (see geometry/points/cluster.hpp), and only the
// triangles nearby count one by one.
//
// The order of the visits does not matter, so thousands of points go down the tree as one stream,
// and a lane always holds a point. At each child, the far points take its expansion, and the near
// ones are packed into a new stream. So the lanes stay full, and no point's result depends on its
// neighbours. That wins wherever a stream still has a vector of points at the leaves. Unlike the
// parity of a ray's crossings, the sum has no special case at an edge or a crack.
#include <numbers>

#include "trace/entry_points.hpp"
#include "trace/points/float64.hpp"
#include "trace/points/shapes.hpp"

namespace raylane::kernel::RAYLANE_ISA {
namespace {

/// The winding number of a distant cluster, from the vector to its centre and that vector's squared
/// length. It evaluates the polynomial of `Expansion` by Horner's rule.
Float far_field(const Expansion& series, const Vector3<Float>& to_centre, const Float& squared) {
  const Float inverse = Float(1) / sqrt(squared), ratio = inverse * series.radius;
  const auto [x, y, z] = to_centre * (ratio * inverse);
  const float *l = series.linear, *q = series.quadratic, *c = series.cubic;
  const Float with_x = l[0] + x * (q[0] + x * c[0] + y * c[1] + z * c[2]) +
                       y * (q[1] + y * c[3] + z * c[4]) + z * (q[2] + z * c[5]);
  const Float with_y = l[1] + y * (q[3] + y * c[6] + z * c[7]) + z * (q[4] + z * c[8]);
  const Float with_z = l[2] + z * (q[5] + z * c[9]);
  return ratio * (x * with_x + y * with_y + z * with_z);
}

/// atan2, by the polynomial 4.4.49 of Abramowitz and Stegun, which is within 2 × 10⁻⁸ of the arc
/// tangent between 0 and 1. It takes a third of the time of xsimd's.
Float fast_atan2(const Float& y, const Float& x) {
  constexpr float terms[]{0.0028662257F,  -0.0161657367F, 0.0429096138F,
                          -0.0752896400F, 0.1065626393F,  -0.1420889944F,
                          0.1999355085F,  -0.3333314528F, 1};
  constexpr float pi = std::numbers::pi_v<float>;
  const Float slope = min(abs(x), abs(y)) / max(abs(x), abs(y)), square = slope * slope;
  Float series(terms[0]);
  for (int i = 1; i < 9; ++i) series = series * square + terms[i];
  const Float in_octant = series * slope;
  const Float in_quadrant = select(abs(y) > abs(x), pi / 2 - in_octant, in_octant);
  return times_sign(select(x < Float(0), pi - in_quadrant, in_quadrant), y);
}

/// Some of the points, in the coordinates of one tree: a range of the scratch arrays.
struct Stream {
  int begin, end;

  /// An empty stream on top of this one, past the padding of its last vector.
  [[nodiscard]] Stream next() const { return {end + lanes, end + lanes}; }
  [[nodiscard]] bool empty() const { return begin == end; }
};

/// Tells the probe what the streams do. `indices` are those of the points in the scratch arrays.
struct StreamReporter {
  Probe* probe;  ///< If this is null, none of the functions below may be called.
  const std::int32_t* indices;

  [[gnu::cold, gnu::noinline]] void node(Stream stream) const {
    for (int i = stream.begin; i < stream.end; ++i) probe->visit_node(indices[i], 1);
  }

  /// Each point meets one bound or primitive.
  [[gnu::cold, gnu::noinline]] void test(Stage stage, int type, Stream stream) const {
    Entry in_lanes[lanes]{};
    probe->redirect(in_lanes);
    for (int i = stream.begin; i < stream.end; i += lanes) {
      for (int lane = 0; lane < lanes; ++lane) in_lanes[lane] = {indices[i + lane], 0};
      probe->packet_test(stage, type, 0, bits_below(stream.end - i), lanes);
    }
    probe->redirect(nullptr);
  }

  /// A cluster's expansion has served the points that are not in `near`, which keeps their order.
  /// That counts as culling, since it spares those points the cluster's subtree.
  [[gnu::cold, gnu::noinline]] void far_field(Stream stream, Stream near) const {
    int next_near = near.begin;
    for (int first = stream.begin; first < stream.end; first += lanes) {
      int far = 0;
      for (int i = first; i < min(first + lanes, stream.end); ++i)
        next_near < near.end&& indices[next_near] == indices[i] ? ++next_near : ++far;
      if (far > 0) probe->lanes(Stage::cull, far, lanes, lanes);
    }
  }
};

class WindingWalk {
 public:
  WindingWalk(const WindingQuery& query, WindingScratch& scratch)
      : query_(query),
        top_(query.top_level),
        scratch_(scratch),
        report_{query.probe, scratch.index.values} {}

  /// Returns how often points entered an instance of the top tree.
  std::int64_t run() {
    Stream all{0, 0};
    for (int i = 0; i < query_.count; ++i)
      append(all, query_.chosen[i], top_.frame.to_local(query_.points[query_.chosen[i]]));
    pad(all);
    for (std::int32_t instance = 0; instance < top_.outside_count; ++instance) enter(instance, all);
    if (top_.tree.nodes.empty()) return 0;

    std::int64_t entries = 0;
    const auto visit = [&](Ref leaf, Stream stream) {
      entries += stream.end - stream.begin;
      enter(std::int32_t(leaf.index()), stream);
    };
    if (query_.layer == Layer::open) {
      const Expansion* expansions = query_.multipoles.expansions.data();
      walk_near(
          top_.tree, top_.tree.root, all, [=](std::size_t at) { return expansions[at]; }, visit);
    } else {
      walk_within(top_.tree, top_.tree.root, all, visit);
    }
    return entries;
  }

 private:
  [[nodiscard]] Vector3<Float> points_at(int i) const {
    return {load<Float>(scratch_.x + i), load<Float>(scratch_.y + i), load<Float>(scratch_.z + i)};
  }

  void append(Stream& stream, std::int32_t index, const Vec3& point) const {
    const Vec3f in_range = vector_of<float>(point * shrinking_of(point));
    scratch_.x[stream.end] = in_range.x;
    scratch_.y[stream.end] = in_range.y;
    scratch_.z[stream.end] = in_range.z;
    scratch_.index[stream.end++] = index;
  }

  /// Appends the chosen lanes of the vector at `i`.
  void append(Stream& stream, int i, unsigned chosen) const {
    compress(scratch_.x + stream.end, load_bits(scratch_.x + i), chosen);
    compress(scratch_.y + stream.end, load_bits(scratch_.y + i), chosen);
    compress(scratch_.z + stream.end, load_bits(scratch_.z + i), chosen);
    stream.end += compress(scratch_.index + stream.end, load_bits(scratch_.index + i), chosen);
  }

  /// Fills the idle lanes of the last vector, so that no uninitialised memory is read.
  void pad(Stream stream) const {
    store(scratch_.x + stream.end, Float(0));
    store(scratch_.y + stream.end, Float(0));
    store(scratch_.z + stream.end, Float(0));
    store(scratch_.index + stream.end, Int(0));
  }

  void add_sums(Stream stream) const {
    for (int i = stream.begin; i < stream.end; ++i)
      query_.numbers[scratch_.index[i]] += scratch_.sum[i];
  }

  /// The Barnes-Hut walk. For each child, the points that are far from it add its expansion, and
  /// the others go down into it. It calls `visit(leaf, stream)` with those that reach a leaf.
  template <class ExpansionAt, class Visit>
  [[gnu::noinline]] RAYLANE_HOT void walk_near(const bvh::Tree& tree, Ref ref, const Stream stream,
                                               const ExpansionAt& expansion_at,
                                               const Visit& visit) {
    if (report_.probe) report_.node(stream);
    for (int i = stream.begin; i < stream.end; i += lanes) store(scratch_.sum + i, Float(0));
    for (int place = 0; place < ref.count(); ++place) {
      const Expansion series = expansion_at(fan * ref.index() + place);
      if (series.radius == 0) continue;
      const float near_radius = series.radius + query_.clearances * series.clearance;
      Stream near = stream.next();
      for (int i = stream.begin; i < stream.end; i += lanes) {
        const Vector3<Float> to_centre = vector_of<Float>(series.centre) - points_at(i);
        const Float squared = dot(to_centre, to_centre);
        const Mask is_near = squared <= Float(near_radius * near_radius);
        const unsigned in_use = bits_below(stream.end - i), near_lanes = bits(is_near) & in_use;
        if (near_lanes != 0) append(near, i, near_lanes);
        if (near_lanes == in_use) continue;
        store(scratch_.sum + i,
              load<Float>(scratch_.sum + i) +
                  select(is_near, Float(0), far_field(series, to_centre, squared)));
      }
      if (report_.probe) {
        report_.test(Stage::box, 0, stream);
        report_.far_field(stream, near);
      }
      if (near.empty()) continue;
      pad(near);
      const Ref child = tree.nodes[ref.index()].child[place];
      child.is_node() ? walk_near(tree, child, near, expansion_at, visit) : visit(child, near);
    }
    add_sums(stream);
  }

  /// The walk for closed things, which add nothing to a point outside their boxes. It calls
  /// `visit(leaf, stream)` with the points that lie in the box of a leaf.
  template <class Visit>
  [[gnu::noinline]] RAYLANE_HOT void walk_within(const bvh::Tree& tree, Ref ref,
                                                 const Stream stream, const Visit& visit) {
    const bvh::Node& node = tree.nodes[ref.index()];
    if (report_.probe) report_.node(stream);
    for (int place = 0; place < ref.count(); ++place) {
      if (report_.probe) report_.test(Stage::box, 0, stream);
      Stream within = stream.next();
      for (int i = stream.begin; i < stream.end; i += lanes) {
        const Mask is_within =
            squared_distance_to_child(node.bounds, place, points_at(i)) == Float(0);
        append(within, i, bits(is_within) & bits_below(stream.end - i));
      }
      if (within.empty()) continue;
      pad(within);
      const Ref child = node.child[place];
      child.is_node() ? walk_within(tree, child, within, visit) : visit(child, within);
    }
  }

  /// Transforms points into an instance, and adds what its faces or solids of the layer subtend.
  [[gnu::noinline]] RAYLANE_HOT void enter(std::int32_t index, Stream outer) {
    const TopLevelMultipoles::OfInstance& tables = query_.multipoles.instances[index];
    if ((tables.multipoles->present & bit_of(query_.layer)) == 0) return;
    const Instance& instance = top_.instances[index];
    const BottomLevelBvh& bvh = *instance.bvh;
    const Metric& metric = query_.metrics[index];

    // The winding number of a closed surface is 0 outside its box, and no matrix changes it, so it
    // is found in the mesh's own coordinates. That of an open surface depends on angles, so there
    // the mesh must be stretched as it is in the world: see geometry/points/metric.hpp.
    const bool is_open = query_.layer == Layer::open, is_stretched = is_open && metric.is_stretched;
    const Vector3<Vec3>& rows_of_instance = is_stretched ? metric.rows : instance.rows;
    const Box& box = bvh.bounds;
    Stream stream = outer.next();
    for (int i = outer.begin; i < outer.end; ++i) {
      const Vec3 p = rows_of_instance *
                     (top_.frame.to_local(query_.points[scratch_.index[i]]) - instance.pivot);
      if (is_open || (p.x >= box.low.x && p.y >= box.low.y && p.z >= box.low.z &&
                      p.x <= box.high.x && p.y <= box.high.y && p.z <= box.high.z))
        append(stream, scratch_.index[i], p);
    }
    if (stream.empty()) return;
    pad(stream);

    if (query_.layer == Layer::solids) {
      walk_within(bvh.tree, bvh.tree.root, stream, [&](Ref leaf, Stream within) {
        with_solid_type(leaf,
                        [&]<class S> { add_solids(bvh.leaf<S>(leaf), leaf.count(), within); });
      });
      return;
    }
    const BottomLevelMultipoles::OfLayer& layer = tables.multipoles->layers[int(query_.layer)];
    const auto expansion_at = [&](std::size_t at) {
      return is_stretched ? stretched_expansion(tables.clusters[at], metric) : layer.expansions[at];
    };
    walk_near(bvh.tree, bvh.tree.root, stream, expansion_at, [&](Ref leaf, Stream near) {
      add_triangles(bvh.leaf<Triangle>(leaf), &layer.weights[fan * leaf.index()],
                    is_stretched ? &metric.stretch : nullptr, near);
    });
  }

  template <class S>
  void add_solids(const Leaf<S>& leaf, int count, Stream stream) const {
    if (report_.probe) {
      for (int place = 0; place < count; ++place)
        report_.test(Stage::primitive, Types::index<S>, stream);
    }
    for (int i = stream.begin; i < stream.end; i += lanes) {
      Float sum(0);
      for (int place = 0; place < count; ++place)
        sum += select(is_inside_solid<S, Float>(shape_at<Float>(leaf, place), points_at(i)),
                      Float(1), Float(0));
      store(scratch_.sum + i, sum);
    }
    add_sums(stream);
  }

  /// Adds each triangle's solid angle over 4π, times its weight. `stretch` may be null.
  [[gnu::noinline]] RAYLANE_HOT void add_triangles(const Leaf<Triangle>& leaf,
                                                   const std::int8_t* weights,
                                                   const Vector3<Vec3f>* stretch,
                                                   Stream stream) const {
    for (int i = stream.begin; i < stream.end; i += lanes) store(scratch_.sum + i, Float(0));
    for (int place = 0; place < fan; ++place) {
      if (weights[place] == 0) continue;
      if (report_.probe) report_.test(Stage::primitive, Types::index<Triangle>, stream);
      const Packed<Triangle, float> given = shape_at<float>(leaf, place);
      Vector3<Vec3f> corners{given.a, given.b, given.c};
      if (stretch) corners = {*stretch * given.a, *stretch * given.b, *stretch * given.c};
      const float turns = float(weights[place]) * (std::numbers::inv_pi_v<float> / 2);
      for (int i = stream.begin; i < stream.end; i += lanes) {
        const Float angles = half_solid_angles(corners, i, bits_below(stream.end - i));
        store(scratch_.sum + i, load<Float>(scratch_.sum + i) + angles * turns);
      }
    }
    add_sums(stream);
  }

  /// Half the solid angle of a triangle at the vector of points that starts at `i`, as atan2(sine,
  /// cosine). See Van Oosterom and Strackee, "The Solid Angle of a Plane Triangle", 1983.
  [[nodiscard]] Float half_solid_angles(const Vector3<Vec3f>& corners, int i,
                                        unsigned in_use) const {
    const Vector3<Float> point = points_at(i);
    const Vector3<Float> a = vector_of<Float>(corners.x) - point,
                         b = vector_of<Float>(corners.y) - point,
                         c = vector_of<Float>(corners.z) - point;
    const Float to_a = sqrt(dot(a, a)), to_b = sqrt(dot(b, b)), to_c = sqrt(dot(c, c));
    const Float product = to_a * to_b * to_c, sine = dot(a, cross(b, c));
    const Float cosine = product + dot(a, b) * to_c + dot(b, c) * to_a + dot(c, a) * to_b;
    const Float angles = fast_atan2(sine, cosine);

    // Each term of the sine and the cosine is at most `product`, and has about 8 roundings: 3 for
    // the differences, and 5 for the products and sums. Each has at most 6 terms. Where one of the
    // two is over 2⁻¹⁰ of `product`, the angle is therefore right to 6 × 2⁻¹¹, or 10⁻³ of a
    // winding. Next to an edge, neither is. Next to the face itself the cosine is negative, and the
    // sign of a tiny sine chooses between π and −π. In both cases the lane is done again in
    // float64.
    constexpr float least_sure_share = roundings(8) / 0x1p-11F;
    const Float least_sure = product * least_sure_share;
    const Mask is_sure = abs(sine) > least_sure || cosine > least_sure;
    const unsigned unsure = ~bits(is_sure) & in_use;
    if (unsure == 0) [[likely]]
      return angles;
    float each[lanes];
    store(each, angles);
    for (const int lane : SetBits{unsure})
      each[lane] = half_solid_angle(
          corners, {scratch_.x[i + lane], scratch_.y[i + lane], scratch_.z[i + lane]});
    return load<Float>(each);
  }

  const WindingQuery& query_;
  const TopLevelBvh& top_;
  WindingScratch& scratch_;
  StreamReporter report_;
};

}  // namespace

RAYLANE_HOT std::int64_t add_winding_numbers(const WindingQuery& query, WindingScratch& scratch) {
  return WindingWalk(query, scratch).run();
}

}  // namespace raylane::kernel::RAYLANE_ISA
