/// Taking rays into instances, and their hits back out.
///
/// Rays are transformed in float64 and then rounded, so each component is as exact as if the caller
/// had given it in the instance's coordinates. The bottom level's error bounds allow for that
/// rounding, and for a second one when the direction is normalised, with the help of
/// `position_error` below. An affine map takes a beam to a beam, so rays that share an origin or a
/// direction still do within one instance, and the batch says so.
///
/// The triangle test's error bound grows with the distance from the ray's origin. So each origin is
/// moved along its ray to just before the instance, unless the rays keep a shared origin for the
/// sake of tiles.
#pragma once

#include "trace/entry_points.hpp"
#include "trace/layers.hpp"
#include "trace/traversal/job.hpp"

namespace raylane::kernel::RAYLANE_ISA {

/// The top level uses a Job for its rays and scratch. Its `geometry` means nothing.
using TopLevelJob = Job<Query::nearest>;

/// Gives a bottom-level span what it needs of the top level.
inline void link_to_top_level(RaySpan& inner, const InstanceVisit& visit,
                              const BottomLevelBvh& geometry) {
  inner.visit = &visit;
  inner.decides_in_top_level = visit.top_level.instances.size() > 1;
  if (!inner.decides_in_top_level) return;

  // Rounding to float32 moves the origin o by up to 2⁻²⁴·|o|, and a corner c by up to 2⁻²⁴·|c|. The
  // sum |o| + |c| is at most |o − c| + 2·min(|o|, |c|). The triangle test's own bound is in
  // proportion to |o − c| and covers the first term. `position_error` is the second.
  Float farthest(l1_norm(inner.source.position));
  if (!inner.shares_origin()) {
    for (int first = 0; first < inner.count; first += lanes) {
      const Mask live = load<Float>(inner.t_max + first) > Float(0);
      farthest = max(farthest, select(live, l1_norm(load(inner.origin, first)), Float(0)));
    }
  }
  const auto corner_size = [](double low, double high) { return max(float(-low), float(high)); };
  const auto& [low, high] = geometry.bounds;
  const float farthest_corner =
      corner_size(low.x, high.x) + corner_size(low.y, high.y) + corner_size(low.z, high.z);
  inner.position_error = roundings(2) * max(min(largest(farthest), farthest_corner), 0.0F);
}

class InstanceEntry {
 public:
  InstanceEntry(const TopLevelBvh& top_level, const TopLevelJob& job, Query query)
      : top_level_(top_level), job_(job), own_(job.scratch.top_level), query_(query) {}

  [[nodiscard]] const BottomLevelBvh& geometry_of(Entry entry) const {
    return *top_level_.instances[entry.key].bvh;
  }

  /// Traces each entry's ray through its instance, and keeps the hits that are better. All the
  /// instances have one bottom-level tree. The entries of each are together, with rising rays.
  [[gnu::noinline]] void enter(const Entry* entries, int count, Traversal traversal) {
    if (count == 0) return;
    entries_ = entries;
    count_ = count;
    // The count decides when to merge. Rays would enter a merged tree too, so entries into the
    // first instance, which is the main one, are no loss.
    if (entries[count - 1].key != 0) own_.entry_count += count;

    RaySpan inner = transform_rays();
    const bool was_beam = job_.rays.shares_origin() || job_.rays.shares_direction;
    inner.is_split_beam = was_beam && !inner.shares_origin() && !inner.shares_direction;
    const InstanceVisit visit{top_level_, job_.rays, entries, own_.distance_scale, own_.skipped};
    link_to_top_level(inner, visit, geometry_of(entries[0]));
    if (job_.probe) job_.probe->redirect(entries);
    trace(geometry_of(entries[0]), inner, query_, traversal, job_.scratch, job_.probe);
    if (job_.probe) job_.probe->redirect(nullptr);
    if (job_.rays.tallies_crossings) {
      // A tally is kept in `primitive`, which starts at `no_hit` and not at 0.
      for (int place = 0; place < count; ++place)
        job_.rays.primitive[entries[place].ray] += own_.inner.primitive[place] - no_hit;
    } else {
      keep_better_hits();
    }
  }

 private:
  /// Lanes past the last entry repeat it, and are made idle.
  [[nodiscard]] Entry entry_at(int place) const { return entries_[min(place, count_ - 1)]; }

  /// Whether the packet of entries at `first` is a packet of the top level, in one instance. It can
  /// then be moved with vector loads and stores.
  [[nodiscard]] bool is_whole_packet(int first) const {
    if (first + lanes > count_) return false;
    const Entry a = entries_[first], b = entries_[first + lanes - 1];
    return a.key == b.key && b.ray - a.ray == lanes - 1;
  }

  RAYLANE_HOT [[gnu::noinline]] RaySpan transform_rays() {
    const RaySpan& rays = job_.rays;
    RaySpan inner = own_.inner.scattered((count_ + lanes - 1) / lanes * lanes);
    inner.tie = rays.tie;
    inner.layers_break_ties = rays.layers_break_ties;
    inner.filter = rays.filter;
    inner.tallies_crossings = rays.tallies_crossings;
    if (rays.t_min || rays.source.t_min > 0) inner.t_min = own_.inner.t_min;

    const bool one_instance = entries_[0].key == entries_[count_ - 1].key;
    inner.shares_direction = one_instance && rays.shares_direction;
    const Vec3f apex =
        vector_of<float>(top_level_.instances[entries_[0].key].to_bottom_level(source()));
    if (one_instance && rays.shares_origin() && keeps_apex(apex)) {
      inner.origin = {};
      inner.source.position = apex;
      transform<false>(inner.count);
    } else {
      transform<true>(inner.count);
    }
    const Vector shared_step = splat(element(own_.inner.direction, 0));
    for (int first = 0; first < inner.count; first += lanes) {
      const Vector step = inner.shares_direction ? shared_step : load(own_.inner.direction, first);
      finish_packet(inner, first, step);
    }

    if (rays.ignore_face) {
      inner.ignore = own_.inner.ignore;
      for (int place = 0; place < inner.count; ++place) {
        // The caller's array ends with its rays, and not with their last packet.
        const auto [ray, instance] = entry_at(place);
        own_.inner.ignore[place] = own_.inner.t_max[place] > 0
                                       ? top_level_.primitive_in(instance, rays.ignore_face[ray])
                                       : no_hit;
      }
    }
    return inner;
  }

  [[nodiscard]] Vec3 source() const {
    return vector_of<double>(job_.rays.source.position) + vector_of<double>(job_.rays.source.rest);
  }

  /// Whether rays from one point should still start there, so that they can go as tiles. Seen from
  /// afar, an instance's leaves may be smaller than a packet. Its tiles would then hand every ray
  /// to a stream, and nothing is lost by giving up the beam.
  [[nodiscard]] bool keeps_apex(const Vec3f& apex) const {
    const BottomLevelBvh& geometry = geometry_of(entries_[0]);
    const float distance = l1_norm(apex - geometry.sphere.centre);
    if (!is_in_range(apex) || distance > farthest_origin * geometry.sphere.radius) return false;
    if (entries_[0].key < top_level_.outside_count ||
        geometry.bounded_count < thresholds.many_primitives)
      return true;

    // The angle between neighbouring rays. Some pairs may straddle the end of a row.
    float spacing = infinity;
    for (int place = 0; place + 1 < count_; place += count_ / 4 + 1) {
      spacing = min(spacing, l1_norm(job_.direction_of(entries_[place].ray) -
                                     job_.direction_of(entries_[place + 1].ray)));
    }
    // Compare a packet's size at the instance with that of a typical leaf. Both are half
    // perimeters, as in Tile. A packet of 4 × 2 rays spans 3 + 1 spacings. A packet of more lanes
    // spans more, but the limit on its width grows in proportion, so this test serves for all. A
    // box's projected half perimeter is about ⅔ of the sum of its three sides.
    const Node& root = geometry.node(geometry.tree.root);
    float leaf_size = 0;
    for (int child = 0; child < geometry.tree.root.count(); ++child) {
      float sides = 0;
      for (const auto& planes : root.bounds) sides += planes[1][child] - planes[0][child];
      const float relative = geometry.tree.relative_leaf_size[geometry.tree.root.index()][child];
      leaf_size = max(leaf_size, relative * sides * (2.0F / 3));
    }
    return 4 * spacing * distance <
           leaf_size * thresholds.widest_packet_in_leaves * thresholds.share_of_width_at_root;
  }

  /// Takes the directions into their instances, and with `Origins` the origins too.
  template <bool Origins>
  void transform(int count) const {
    const RaySpan rays = job_.rays;
    const Vec3 shared_origin = source();
    const Instance* instances = top_level_.instances.data();
    for (int first = 0; first < count; first += lanes) {
      // A whole packet is read where it lies. Other rays are gathered first.
      const bool whole = is_whole_packet(first);
      Vector3<float[lanes]> gathered[4];
      const auto packet_of = [&](const Vector3<const float*>& all, Vector3<float[lanes]>& spare) {
        if (!all.x) return all;
        const int ray = entries_[first].ray;
        if (whole) return Vector3<const float*>{all.x + ray, all.y + ray, all.z + ray};
        for (int lane = 0; lane < lanes; ++lane)
          store(spare, lane, element(all, entry_at(first + lane).ray));
        return Vector3<const float*>{spare.x, spare.y, spare.z};
      };
      ExactPacket packet{.direction = packet_of(rays.direction, gathered[0]),
                         .direction_rest = packet_of(rays.direction_rest, gathered[1]),
                         .shared_origin = shared_origin};
      if constexpr (Origins) {
        packet.origin = packet_of(rays.origin, gathered[2]);
        packet.origin_rest = packet_of(rays.origin_rest, gathered[3]);
      }

      for (int lane = 0; lane < lanes; lane += double_lanes) {
        const std::int32_t instance = entry_at(first + lane).key;
        if (whole || instance == entry_at(first + lane + double_lanes - 1).key) {
          transform_lanes<Doubles, Origins>(instances[instance], packet, lane, first + lane);
          continue;
        }
#pragma GCC unroll 1
        for (int one = lane; one < lane + double_lanes; ++one)
          transform_lanes<double, Origins>(instances[entry_at(first + one).key], packet, one,
                                           first + one);
      }
    }
  }

  /// A packet's rays in the top level. The arrays that its RaySpan does not have are null.
  struct ExactPacket {
    Vector3<const float*> origin{}, origin_rest{}, direction, direction_rest;
    Vec3 shared_origin;
  };

  /// From `lane` of the packet to `place` of the batch. D is `Doubles` for half a packet in one
  /// instance, or a double for one ray.
  template <class D, bool Origins>
  void transform_lanes(const Instance& instance, const ExactPacket& packet, int lane,
                       int place) const {
    const auto exact = [&](const Vector3<const float*>& v, const Vector3<const float*>& rest) {
      const auto widened = [&](const Vector3<const float*>& part) {
        return Vector3<D>{load_as_doubles<D>(part.x + lane), load_as_doubles<D>(part.y + lane),
                          load_as_doubles<D>(part.z + lane)};
      };
      return rest.x ? widened(v) + widened(rest) : widened(v);
    };
    const auto round_into = [&](auto& to, const Vector3<D>& v) {
      store_as_floats(to.x + place, v.x);
      store_as_floats(to.y + place, v.y);
      store_as_floats(to.z + place, v.z);
    };
    const Vector3<Vector3<D>> rows = rows_of<D>(instance.rows);
    const Vector3<D> step = rows * exact(packet.direction, packet.direction_rest);
    round_into(own_.inner.direction, step);
    if constexpr (Origins) {
      const Vector3<D> given = packet.origin.x ? exact(packet.origin, packet.origin_rest)
                                               : vector_of<D>(packet.shared_origin);
      const Vector3<D> origin = rows * (given - vector_of<D>(instance.pivot));
      // The distance is rounded to float32 before the origin is moved by it, so that the same
      // distance is later added back to the hit's.
      store_as_floats(own_.skipped + place, distance_to_skip(instance.bvh->sphere, origin, step));
      round_into(own_.inner.origin, origin + step * load_as_doubles<D>(own_.skipped + place));
    }
  }

  /// How far a ray can be advanced, in multiples of `step`, and still start before the sphere. It
  /// is 0 if the sphere is not ahead.
  template <class D>
  static D distance_to_skip(const BoundingSphere& sphere, const Vector3<D>& origin,
                            const Vector3<D>& step) {
    // An eighth more than the radius keeps the new origin off the outermost surface, and the last
    // factor keeps the rounding of the result to float32 from carrying it any nearer.
    const D margin = l1_norm(step) * D(1.125 * sphere.radius);
    const D steps = (dot(vector_of<D>(sphere.centre) - origin, step) - margin) / dot(step, step);
    return select(steps > D(0.0), steps * D(1.0 - roundings(2)), D(0.0));
  }

  /// Normalises a packet's directions, which the transform has scaled, and gives it its t_min
  /// and t_max in the instance's units.
  void finish_packet(const RaySpan& inner, int first, const Vector& step) {
    const bool whole = is_whole_packet(first);
    const auto of_top_level = [&](const float* values) {
      if (whole) return load<Float>(values + entries_[first].ray);
      return from_lanes<Float>([&](int lane) { return values[entry_at(first + lane).ray]; });
    };
    const Float distance_scale = length(step);
    Mask sound = distance_scale > Float(0) && float_mask(lane_numbers() < Int(count_ - first));
    store(own_.inner.direction, first, step * (Float(1) / max(distance_scale, Float(tiny))));
    store(own_.distance_scale + first, distance_scale);
    if (inner.shares_origin()) {
      store(own_.skipped + first, Float(0));
    } else {
      const Vector origin = load(own_.inner.origin, first);
      sound = sound && is_in_range(origin);
      store(own_.inner.origin, first, select(sound, origin, splat(0)));
    }

    // A hit that ties with the best so far may still win.
    const Float skipped = load<Float>(own_.skipped + first);
    const Float t_max =
        of_top_level(job_.rays.distance) * (query_ == Query::any ? 1 : job_.box_slack);
    store(own_.inner.t_max + first, select(sound, (t_max - skipped) * distance_scale, Float(idle)));
    if (inner.t_min) {
      const Float t_min = job_.rays.t_min ? of_top_level(job_.rays.t_min) : job_.t_min(0);
      store(own_.inner.t_min + first,
            max(t_min * beyond_t_min - skipped, Float(0)) * distance_scale);
    }
  }

  RAYLANE_HOT [[gnu::noinline]] void keep_better_hits() const {
    const RaySpan rays = job_.rays;
    for (int first = 0; first < count_; first += lanes) {
      const Int primitives = load<Int>(own_.inner.primitive + first);
      Mask undecided = is_hit(primitives);
      if (!any(undecided)) continue;
      const Float t = query_ == Query::any ? Float(idle)
                                           : load<Float>(own_.inner.distance + first) /
                                                     load<Float>(own_.distance_scale + first) +
                                                 load<Float>(own_.skipped + first);
      if (is_whole_packet(first)) {
        const auto [ray, instance] = entries_[first];
        const Float best = load<Float>(rays.distance + ray);
        const Mask nearer = undecided && t < best * (1 - rays.tie);
        store(rays.distance + ray, select(nearer, t, best));
        store(rays.primitive + ray, select(nearer, primitives, load<Int>(rays.primitive + ray)));
        store(rays.instance + ray, select(nearer, Int(instance), load<Int>(rays.instance + ray)));
        undecided = undecided && inverted(nearer);
      }
      float distances[lanes];
      store(distances, t);
      for (const int lane : SetBits{bits(undecided)})
        keep_if_better(rays, entries_[first + lane], own_.inner.primitive[first + lane],
                       distances[lane]);
    }
  }

  /// Against the ray's best hit so far. Within a layer, the caller's earlier instance or face wins.
  [[nodiscard]] bool wins_tie(const RaySpan& rays, Entry entry, std::int32_t primitive) const {
    const auto [ray, instance] = entry;
    if (rays.layers_break_ties) {
      const DrawingLayer own = layer_of(geometry_of(entry), primitive);
      const DrawingLayer other =
          layer_of(geometry_of({ray, rays.instance[ray]}), rays.primitive[ray]);
      if (own != other) return own < other;
    }
    const query::Face face = top_level_.face_of(instance, primitive);
    const query::Face best = top_level_.face_of(rays.instance[ray], rays.primitive[ray]);
    return face.instance == best.instance ? face.face <= best.face : face.instance < best.instance;
  }

  void keep_if_better(const RaySpan& rays, Entry entry, std::int32_t primitive, float t) const {
    const auto [ray, instance] = entry;
    if (query_ == Query::nearest && !(t < rays.distance[ray] * (1 - rays.tie))) {
      if (rays.primitive[ray] == no_hit || !(t < rays.distance[ray] * (1 + rays.tie))) return;
      if (!wins_tie(rays, entry, primitive)) return;
    }
    rays.distance[ray] = t;
    rays.primitive[ray] = primitive;
    rays.instance[ray] = instance;
  }

  const TopLevelBvh& top_level_;
  const TopLevelJob& job_;
  TopLevelScratch& own_;
  Query query_;
  const Entry* entries_ = nullptr;
  int count_ = 0;
};

}  // namespace raylane::kernel::RAYLANE_ISA
