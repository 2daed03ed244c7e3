/// From hits to points, normals and colours.
#pragma once

#include "shade/finish.hpp"

namespace raylane::kernel::RAYLANE_ISA {

/// What the rays of one packet have hit. A lane without a hit repeats one that has.
class PacketHits {
 public:
  PacketHits(const Scenery& scene, const std::int32_t* primitives, const Mask& hit)
      : scene_(scene), leader_(primitives[first_lane(bits(hit))]) {
    const Int filled = select(hit, load<Int>(primitives), Int(leader_));
    store(primitives_, filled);
    uniform_ = !any(float_mask(filled != Int(leader_)));
  }

  /// A number of each lane's Paint.
  template <class F, class Field>
  [[nodiscard]] F paint(const Field& field) const {
    return each<F>([&](std::int32_t primitive) { return field(paint_of(primitive)); });
  }

  /// Calls `action.operator()<S>(lanes)` for each type S, with the lanes of `hit` that have it.
  template <class Action>
  void for_each_type(const Mask& hit, const Action& action) const {
    const Int types = paint<Int>([](const Paint& paint) { return paint.place.type(); });
    for (unsigned rest = bits(hit); rest != 0;) {
      const int type = paint_of(primitives_[first_lane(rest)]).place.type();
      const Mask chosen = hit && float_mask(types == Int(type));
      Types::with(type, [&]<class S> { action.template operator()<S>(chosen); });
      rest &= ~bits(chosen);
    }
  }

  /// The primitives of the `chosen` lanes, which are of type S.
  template <class S>
  [[nodiscard]] Packed<S, Float> shapes(const Mask& chosen) const {
    const Ref first = paint_of(primitives_[first_lane(bits(chosen))]).place;
    if (uniform_) return one_of(scene_.geometry.leaf<S>(first), first.place());
    const float* fields[lanes];
    for (int lane = 0; lane < lanes; ++lane) {
      const Ref own = paint_of(primitives_[lane]).place;
      const Ref ref = own.type() == Types::index<S> ? own : first;
      fields[lane] = &scene_.geometry.leaf<S>(ref).fields[0][0] + ref.place();
    }
    return unpack<S, Float>(
        [&](int f) { return from_lanes<Float>([&](int lane) { return fields[lane][f * fan]; }); });
  }

  /// Calls `action(finish, lanes)` for each finish that the `chosen` lanes have.
  template <class Action>
  void for_each_finish(const Mask& chosen, const Action& action) const {
    const Int finishes = paint<Int>([](const Paint& paint) { return paint.finish; });
    for (unsigned rest = bits(chosen && float_mask(finishes > Int(plain))); rest != 0;) {
      const std::int32_t index = paint_of(primitives_[first_lane(rest)]).finish;
      const Mask same = chosen && float_mask(finishes == Int(index));
      action(scene_.materials.finishes[index], same);
      rest &= ~bits(same);
    }
  }

  /// Blends the corner normals of the `chosen` lanes' triangles; zero for a flat face.
  [[nodiscard]] Vector blended_normal(const Finish& finish, const Mask& chosen,
                                      const Vector& weights) const {
    const std::int32_t first = primitives_[first_lane(bits(chosen))];
    std::int32_t index[lanes];
    store(index, select(chosen, load<Int>(primitives_), Int(first)) + finish.normals_offset);
    const auto corner = [&](int which) {
      const auto along = [&](int axis) {
        return from_lanes<Float>([&](int lane) {
          return component(scene_.materials.corner_normals[index[lane]][which], axis);
        });
      };
      return Vector{along(0), along(1), along(2)};
    };
    return direction_of(corner(0) * weights.x + corner(1) * weights.y + corner(2) * weights.z);
  }

 private:
  [[nodiscard]] const Paint& paint_of(std::int32_t primitive) const {
    return scene_.materials.paints[primitive];
  }

  /// Most packets see one primitive, and a broadcast is much cheaper than a gather.
  template <class F, class Value>
  [[nodiscard]] F each(const Value& value_of) const {
    if (uniform_) return F(value_of(leader_));
    return from_lanes<F>([&](int lane) { return value_of(primitives_[lane]); });
  }

  const Scenery& scene_;
  std::int32_t leader_, primitives_[lanes];
  bool uniform_;
};

/// `normal`, turned if need be to the side of `side`.
inline Vector towards(const Vector& side, const Vector& normal) {
  return normal * copysign(Float(1), dot(side, normal));
}

struct Shading {
  Vector face_normal, normal, albedo;
  Float size;
};

inline Shading shading_at(const Materials& materials, const PacketHits& hits, const Mask& hit,
                          const Vector& point, const Vector& to_viewer) {
  Shading at{to_viewer, to_viewer,
             colour_of(hits.paint<Int>([](const Paint& paint) { return paint.colour; })), Float(0)};
  hits.for_each_type(hit, [&]<class S>(const Mask& chosen) {
    const Packed<S, Float> shapes = hits.shapes<S>(chosen);
    const Surface surface = Kernel<S>::surface(shapes, point);
    const Vector facing = towards(to_viewer, surface.normal);
    at = {select(chosen, facing, at.face_normal), select(chosen, facing, at.normal), at.albedo,
          select(chosen, surface.size, at.size)};

    if (materials.finishes.empty()) return;
    hits.for_each_finish(chosen, [&](const Finish& finish, const Mask& same) {
      if constexpr (std::is_same_v<S, Triangle>) {
        if (finish.smooth) {
          const Vector weights = Kernel<S>::barycentrics(shapes, point);
          const Vector smooth = hits.blended_normal(finish, same, weights);
          const Mask usable = same && dot(smooth, smooth) > Float(0.5F);
          at.normal = select(usable, towards(facing, smooth), at.normal);
        }
      }
      if (finish.checker == plain && finish.bump == plain) return;
      apply_pattern<S>(materials, finish, same, point, surface.normal, at.albedo, at.normal);
    });
  });
  return at;
}

struct Found {
  int hits = 0, mirrors = 0;
  float nearest = infinity;  ///< The least magnitude of a point hit.
};

/// Describes the surface at each path ray's hit, and splits the ray's throughput between
/// that surface and, if `mirrors` holds, its mirror ray.
RAYLANE_HOT inline Found find_surfaces(const Pass& pass, RayKind kind, bool mirrors) {
  Workspace& work = pass.work;
  const bool from_eye = kind == RayKind::primary;
  Found found;
  Float nearest(infinity);
  int packets = 0;
  for (int first = pass.begin; first < pass.end; first += lanes) {
    const Mask hit = pass.has_hit(first);
    if (!any(hit)) continue;
    const PacketHits hits(pass.shot.scene, work.path.primitive + first, hit);
    const Vector origin =
        from_eye ? vector_of<Float>(pass.shot.eye.position) : load(work.path.origin, first);
    const Vector direction = load(work.path.direction, first);
    const Float distance = select(hit, load<Float>(work.path.distance + first), Float(0));
    const Vector point = origin + direction * distance;
    const Shading at = shading_at(pass.shot.scene.materials, hits, hit, point, -direction);

    const Float extent = magnitude(point) + magnitude(origin);
    // In a crease two surfaces tie. Stopping short keeps the point in front of the loser too.
    const Vector short_of = origin + direction * (distance * (1 - 2 * picture_tie));
    store(work.path.origin, first, short_of + at.face_normal * ((extent + at.size) * lift));
    store(work.face_normal, first, at.face_normal);
    store(work.normal, first, at.normal);

    const Float throughput =
        select(hit, from_eye ? Float(1) : load<Float>(work.throughput + first), Float(0));
    const Float reflect = hits.paint<Float>([](const Paint& paint) { return paint.reflect; });
    const Float passed_on = mirrors ? throughput * reflect : Float(0);
    store(work.albedo, first, at.albedo * (throughput - passed_on));
    store(work.throughput + first, passed_on);

    nearest = min(nearest, select(hit, extent, nearest));
    found.hits += std::popcount(bits(hit));
    found.mirrors += std::popcount(bits(passed_on > Float(0)));
    ++packets;
  }
  found.nearest = smallest(nearest);
  pass.record(kind, Stage::shade, found.hits, packets * lanes);
  pass.tally.lap(Step::surface);
  return found;
}

}  // namespace raylane::kernel::RAYLANE_ISA
