/// From the hits of a packet to their normals and barycentrics.
#pragma once

#include "trace/all_shapes.hpp"

namespace raylane::kernel::RAYLANE_ISA {

struct Contact {
  Vector normal = splat(0);
  Float size = Float(0);      ///< As a Surface's.
  Vector weights = splat(0);  ///< Of a triangle's corners, if they were asked for.
};

/// An Instance's transform in float32. The pivot is the sum of two floats.
template <class F>
struct Pose {
  Vector3<Vector3<F>> rows;
  Vector3<F> pivot, pivot_rest;
};

inline Pose<float> pose_of(const Instance& instance) {
  const Vec3f pivot = vector_of<float>(instance.pivot);
  return {rows_of<float>(instance.rows), pivot,
          vector_of<float>(instance.pivot - vector_of<double>(pivot))};
}

/// A lane without a hit repeats one that has.
class PacketHits {
 public:
  PacketHits(const TopLevelBvh& top_level, const Int& primitives, const Int& instances,
             const Mask& hit)
      : top_level_(top_level), hit_(hit) {
    const int leader = first_lane(bits(hit));
    const auto fill_and_compare = [&](const Int& values, std::int32_t* to) {
      store(to, values);
      const Int first(to[leader]), filled = select(hit, values, first);
      store(to, filled);
      return !any(float_mask(filled != first));
    };
    one_instance_ = fill_and_compare(instances, instance);
    uniform = fill_and_compare(primitives, primitive) && one_instance_;
    for (int lane = 0; lane < (uniform ? 1 : lanes); ++lane) {
      const BottomLevelBvh& geometry = geometry_of(lane);
      const Ref place = geometry.places[primitive[lane]];
      const auto& [start, stride] = geometry.arrays[place.type()];
      type[lane] = place.type();
      fields_[lane] = static_cast<const float*>(start) + place.index() * stride / 4 + place.place();
    }
  }

  std::int32_t primitive[lanes], instance[lanes], type[lanes];
  bool uniform;  ///< All lanes have the same hit, and only the first has a `type`.

  /// At `origin` + `rest` + `step`, in the top level's coordinates.
  [[nodiscard]] Contact contact(const Vector& origin, const Vector& rest, const Vector& step,
                                bool with_weights) const {
    if (one_instance_ && instance[0] == 0 && top_level_.first_is_in_place)
      return local_contact(origin + step, with_weights);
    return contact_in_instances(origin, rest, step, with_weights);
  }

  /// The same for rays in their instances' coordinates, whose hits are at about `rough_t`. It finds
  /// each hit again. That is for instances so small or flat that the top level's float32 distance
  /// does not tell where in them the hit is.
  [[nodiscard]] Contact contact_along(const Ray<Float>& rays, const Float& rough_t) const {
    Float t = rough_t;
    for_each_type([&]<class S>(const Packed<S, Float>& shapes, const Mask& chosen) {
      Float again;
      if constexpr (std::is_same_v<S, Triangle>) {
        const Vector normal = Kernel<S>::surface(shapes, rays.origin).normal;
        again = dot(normal, shapes.a - rays.origin) / dot(normal, rays.direction);
      } else {
        again = Kernel<S>::distance(shapes, rays);
      }
      t = select(chosen && abs(again) < Float(miss), again, t);
    });
    return in_top_level(poses(), rays.origin + rays.direction * t, true);
  }

 private:
  /// Out of line, or each caller of `contact` would hold every shape's `surface` twice. The vectors
  /// are copies, so that the caller's own can stay in registers.
  [[nodiscard, gnu::noinline]] RAYLANE_HOT Contact contact_in_instances(Vector origin, Vector rest,
                                                                        Vector step,
                                                                        bool with_weights) const {
    const Pose<Float> pose = poses();
    const Vector point = pose.rows * ((origin - pose.pivot) + step + (rest - pose.pivot_rest));
    return in_top_level(pose, point, with_weights);
  }

  [[nodiscard]] Pose<Float> poses() const {
    Pose<float> each[lanes];
    for (int lane = 0; lane < (one_instance_ ? 1 : lanes); ++lane)
      each[lane] = pose_of(top_level_.instances[instance[lane]]);
    return gather_struct<Pose<Float>>(one_instance_, [&](int lane) { return &each[lane]; });
  }

  /// For a point in the instances' coordinates.
  [[nodiscard]] Contact in_top_level(const Pose<Float>& pose, const Vector& point,
                                     bool with_weights) const {
    const Contact local = local_contact(point, with_weights);
    // The normal's length is then how much higher the surface is in its own coordinates.
    const Vector normal = transposed(pose.rows) * local.normal;
    const Float shrink = Float(1) / sqrt(max(dot(normal, normal), Float(0x1p-120F)));
    return {normal * shrink, (local.size + l1_norm(point)) * shrink, local.weights};
  }

  [[nodiscard]] const BottomLevelBvh& geometry_of(int lane) const {
    return *top_level_.instances[instance[lane]].bvh;
  }

  /// Calls `visit.operator()<S>(shapes, chosen)` for each type S of shape that was hit.
  template <class Visit>
  void for_each_type(const Visit& visit) const {
    for (unsigned rest = bits(hit_); rest != 0;) {
      const int leader = uniform ? 0 : first_lane(rest);
      const Mask chosen = uniform ? hit_ : hit_ && float_mask(load<Int>(type) == Int(type[leader]));
      rest &= ~bits(chosen);
      Types::with(type[leader], [&]<class S> {
        const auto own = [&](int lane) {
          return fields_[type[lane] == Types::index<S> ? lane : leader];
        };
        visit.template operator()<S>(gather_struct<Packed<S, Float>>(uniform, own, fan), chosen);
      });
    }
  }

  [[nodiscard]] Contact local_contact(const Vector& point, bool with_weights) const {
    Contact all;
    for_each_type([&]<class S>(const Packed<S, Float>& shapes, const Mask& chosen) {
      const auto [normal, size] = Kernel<S>::surface(shapes, point);
      all.normal = select(chosen, normal, all.normal);
      all.size = select(chosen, size, all.size);
      if constexpr (std::is_same_v<S, Triangle>) {
        if (with_weights)
          all.weights = select(chosen, Kernel<S>::barycentrics(shapes, point, normal), splat(0));
      }
    });
    if (!one_instance_ || geometry_of(0).members.any_mirrored())
      all.normal = select(mask_of(mirrored_lanes()), -all.normal, all.normal);
    return all;
  }

  /// A mirrored copy of a face winds the other way, but keeps its outside.
  [[nodiscard, gnu::noinline]] unsigned mirrored_lanes() const {
    unsigned mirrored = 0;
    for (const int lane : SetBits{bits(hit_)}) {
      const Members& members = geometry_of(lane).members;
      if (members.any_mirrored() && members.is_mirrored(members.of(primitive[lane])))
        mirrored |= 1U << lane;
    }
    return mirrored;
  }

  const TopLevelBvh& top_level_;
  Mask hit_;
  bool one_instance_;
  const float* fields_[lanes];
};

}  // namespace raylane::kernel::RAYLANE_ISA
