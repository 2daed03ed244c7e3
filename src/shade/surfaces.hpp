/// From hits to points, normals and colours, for both ways of shading.
#pragma once

#include "shade/patterns.hpp"

namespace raylane::kernel::RAYLANE_ISA {

/// A rounded hit point may lie on the wrong side of its surface, by a few units in the last place
/// of the numbers that made it. Lifting it by this fraction of them puts it on the right side.
inline constexpr float lift = 0x1p-20F;

struct Interaction {
  Look<Float> look;    ///< Its normal is on the viewer's side.
  Vector face_normal;  ///< On the viewer's side.
  Float side;          ///< 1 if the viewer is outside, and else −1.
  Vector weights;
  Vector before, beyond;  ///< Points just off the surface, from which rays never hit it.
  Float extent;           ///< Of the numbers that made the point.
};

/// Blends the corner normals of the `finished` lanes that are smooth. Zero for the rest.
inline Vector blended_normal(const PaintedHits& hits, unsigned finished, const Vector& weights) {
  struct Corners {
    Vector3<Vec3f> normals{};
  } each[lanes];
  for (const int lane : SetBits{hits.uniform ? 1 : finished}) {
    const auto [finish, face, unused] = hits.spot(lane, {});
    if (!finish.smooth) continue;
    const auto normal = [&, &mesh = *finish.mesh, &turn = finish.for_normals,
                         at = face](int corner) {
      return turn * vector_of<float>(mesh.normals[mesh.faces[at][corner]]);
    };
    each[lane].normals = {normal(0), normal(1), normal(2)};
  }
  const auto [a, b, c] =
      gather_struct<Vector3<Vector>>(hits.uniform, [&](int lane) { return each + lane; });
  const Mask all_given = min(min(magnitude(a), magnitude(b)), magnitude(c)) > Float(0);
  const Vector blend =
      direction_of(a) * weights.x + direction_of(b) * weights.y + direction_of(c) * weights.z;
  return direction_of(blend) * select(all_given, Float(1), Float(0));
}

/// For the lanes that are `finished`. Until its end, normals point outwards.
RAYLANE_HOT [[gnu::noinline]] inline void apply_finishes(const PaintedHits& hits,
                                                         const Mask& finished, const Vector& point,
                                                         const Vector& outwards, bool linear,
                                                         Interaction& at) {
  const Materials& materials = hits.materials;
  Look<Float>& look = at.look;
  if (materials.smooth) {
    const Vector smooth = blended_normal(hits, bits(finished), at.weights);
    look.normal = select(dot(smooth, smooth) > Float(0.5F),
                         smooth * copysign(Float(1), dot(smooth, outwards)), look.normal);
  }
  Float winding(1);
  if (materials.detailed) {
    const unsigned chosen = bits(finished);
    winding = from_lanes<Float>([&](int lane) {
      return (chosen >> lane & 1) != 0 && hits.finish_of(lane).inside_out ? -1.0F : 1.0F;
    });
    look.normal = look.normal * winding;
    const UnpackedVector weights(at.weights);
    Unpacked<Look<Float>, Look<float>> looks(look);
    for (const int lane : SetBits{chosen}) {
      Look<float> one = looks[lane];
      add_details(hits.spot(lane, weights[lane]), linear, one);
      looks.set(lane, one);
    }
    look = looks.packed();
    look.normal = look.normal * winding;
  }
  if (materials.patterned) {
    const Int finishes = hits.paint(&Paint::finish);
    hits.for_each_type([&]<class S>(const Mask& of_type) {
      for (unsigned rest = bits(of_type && finished); rest != 0;) {
        const Finish& finish = hits.finish_of(first_lane(rest));
        const Mask same =
            of_type && float_mask(finishes == Int(int(&finish - materials.finishes.data())));
        if (finish.cells_per_unit > 0)
          apply_pattern<S>(finish, same, point, outwards, at.side, linear, look);
        rest &= ~bits(same);
      }
    });
  }
  look.emission = look.emission + look.colour * look.emit;
  look.normal = look.normal * at.side;
  at.side *= winding;
}

/// `distance` is 0 where there is no hit.
inline Interaction interact(const PaintedHits& hits, const Mask& hit, const Vector& origin,
                            const Vector& direction, const Float& distance, bool linear) {
  const Materials& materials = hits.materials;
  const Vector zero = vector_of<Float>(Vec3f{}), step = direction * distance, point = origin + step;
  const Contact contact = hits.contact(origin, zero, step, materials.smooth || materials.detailed);
  const Float side = copysign(Float(1), -dot(contact.normal, direction));
  const Float extent = magnitude(point) + magnitude(origin);
  // In a crease two surfaces tie. Stopping short keeps the point in front of the loser too.
  const Vector clearance =
      contact.normal * (side * (extent + contact.size) * lift) - step * Float(2 * picture_tie);
  const Float none(0);
  Interaction at{{contact.normal * side, colour_of(hits.paint(&Paint::colour), linear), zero,
                  hits.paint(&Paint::reflect), none, none, Float(1), none, none},
                 contact.normal * side,
                 side,
                 contact.weights,
                 point + clearance,
                 point - clearance,
                 extent};
  if (materials.finishes.empty()) return at;
  if (const Mask finished = hits.finished(hit); any(finished)) {
    Interaction copy = at;  // So that the usual case stays in registers.
    copy.look.normal = contact.normal;
    apply_finishes(hits, finished, point, contact.normal, linear, copy);
    at = copy;
  }
  return at;
}

inline Vector mirrored(const Vector& direction, const Vector& normal) {
  return direction - normal * (dot(direction, normal) * 2.0F);
}

}  // namespace raylane::kernel::RAYLANE_ISA
