/// Two surfaces in one place, where the one that won the tie does not tell the whole story:
///
/// - Solid glass gives way to an opaque surface, such as the table that it stands on.
/// - Two surfaces of solid glass, such as a cup and its water, are crossed as one.
/// - The back of a one-sided face gives way, as on a card that is two faces back to back. That
///   matters after a bounce, since view rays do not see such backs at all: see culling.hpp.
///
/// The traversals know nothing of this. A ray that has hit solid glass or such a back is traced
/// again, over just the stretch around its hit. Blended surfaces and thin panes need none of this,
/// as they win their ties and rays then go on to what lies under them: see translucency.hpp.
#pragma once

#include "shade/culling.hpp"

namespace raylane::kernel::RAYLANE_ISA {

/// A packet of rays that have been traced. The members are as `interact` takes them.
struct TracedPacket {
  Vector origin, direction;
  Float distance;
  Int primitive, instance;
  Mask hit;
  bool from_eye, linear;
};

inline Mask is_solid_glass(const Look& look) {
  return look.glass > Float(0) && look.ior > Float(0) && look.coverage >= Float(opaque_coverage);
}

RAYLANE_HOT [[gnu::noinline]] inline Interaction interact_again(const Scenery& scene,
                                                                const TracedPacket& packet) {
  const MaterialHits hits(scene, packet.primitive, packet.instance, packet.hit);
  return interact(hits, packet.hit, packet.origin, packet.direction, packet.distance,
                  packet.from_eye, packet.linear);
}

/// Accepts a hit on another surface than the one that a ray of the packet has hit, unless that
/// other surface is translucent.
class OtherSurfaceFilter final : public HitFilter {
 public:
  /// `faces` and `sides` are those of the packet's own hits.
  OtherSurfaceFilter(const Scenery& scene, const TracedPacket& packet, const query::Face* faces,
                     const Float& sides)
      : HitFilter(Scope::every_surface),
        scene_(scene),
        packet_(packet),
        faces_(faces),
        sides_(sides) {}

  bool accepts(const FoundHit& hit) override {
    return !is_translucent(scene_, hit) && (hit.touch == Touch::interior || !is_same_surface(hit));
  }

 private:
  /// A ray through an edge meets one surface in two faces, and sees both from the same side.
  [[nodiscard]] bool is_same_surface(const FoundHit& hit) const {
    const query::Face face = scene_.top_level.face_of(hit.instance, hit.primitive);
    const query::Face own = faces_[hit.ray];
    if (face.instance != own.instance ||
        &scene_.materials.basic_material_at(face) != &scene_.materials.basic_material_at(own) ||
        scene_.materials.model_at(face) != scene_.materials.model_at(own))
      return false;
    TracedPacket other = packet_;
    other.primitive = Int(hit.primitive);
    other.instance = Int(hit.instance);
    other.hit = mask_of(1U << hit.ray);
    return any(other.hit && interact_again(scene_, other).side == sides_);
  }

  const Scenery& scene_;
  const TracedPacket& packet_;
  const query::Face* faces_;
  const Float& sides_;
};

/// The same rays with their other hit in the same place, for the `chosen` lanes that have one.
inline TracedPacket other_hits(const Pass& pass, const TracedPacket& packet, const Interaction& at,
                               const Mask& chosen) {
  const Scenery& scene = pass.shot.scene;
  RayBuffer<widest> buffer;
  const Float margin = coincidence_margin(at, packet.origin, packet.direction, packet.distance);
  store(buffer.origin, 0, select(chosen, packet.origin, splat(0)));
  store(buffer.direction, 0, select(chosen, packet.direction, splat({0, 0, 1})));
  store(+buffer.t_min, select(chosen, packet.distance - margin, Float(0)));
  store(+buffer.t_max, select(chosen, packet.distance + margin, Float(idle)));

  store(+buffer.primitive, packet.primitive);
  store(+buffer.instance, packet.instance);
  query::Face already_hit[lanes];
  for (const int lane : SetBits{bits(chosen)})
    already_hit[lane] = scene.top_level.face_of(buffer.instance[lane], buffer.primitive[lane]);

  OtherSurfaceFilter filter(scene, packet, already_hit, at.side);
  RaySpan rays = buffer.scattered(lanes);
  rays.t_min = buffer.t_min;
  rays.tie = picture_tie;
  rays.layers_break_ties = true;
  rays.ignore_face = already_hit;
  rays.filter = &filter;
  trace(scene.top_level, rays, Query::nearest, Traversal::automatic, pass.work.scratch, nullptr);

  TracedPacket others = packet;
  others.primitive = load<Int>(+buffer.primitive);
  others.instance = load<Int>(+buffer.instance);
  others.hit = chosen && is_hit(others.primitive);
  return others;
}

/// The lanes that see the back of a one-sided face, which is neither blended nor glass.
inline Mask sees_hidden_back(const Scenery& scene, const TracedPacket& packet,
                             const Interaction& at) {
  const Mask from_behind = packet.hit && at.side < Float(0) && at.look.glass == Float(0) &&
                           at.look.coverage >= Float(opaque_coverage);
  std::int32_t instances[lanes], primitives[lanes];
  store(instances, packet.instance);
  store(primitives, packet.primitive);
  unsigned backs = 0;
  for (const int lane : SetBits{bits(from_behind)}) {
    const ModelMaterial* model =
        scene.materials.model_at(scene.top_level.face_of(instances[lane], primitives[lane]));
    if (model && model->one_sided) backs |= 1U << lane;
  }
  return mask_of(backs);
}

/// Those of the `chosen` lanes whose hits, which `at` describes, are on culled backs.
inline Mask sees_culled_back(const Scenery& scene, const TracedPacket& packet,
                             const Interaction& at, const Mask& chosen) {
  return culled_backs(scene, packet.primitive, packet.instance,
                      chosen && packet.hit && at.side < Float(0));
}

/// Whether the rules or culling apply to anything in the scene. Loops that shade take this as a
/// template argument, as even a branch that is never taken would cost them registers.
inline bool can_give_way(const Materials& materials) {
  return materials.has_solid_glass || materials.has_one_sided;
}

/// Whether `settle_coincident` or culling may change anything in a packet.
inline bool may_give_way(const Materials& materials, const Mask& hit, const Interaction& at) {
  return (materials.has_solid_glass && any(hit && is_solid_glass(at.look))) ||
         (materials.has_one_sided && any(hit && at.side < Float(0)));
}

/// Applies the rules at the top of this file to the packet's hits, which `at` describes. Returns
/// their new description. `in_view` are the lanes with view rays.
[[gnu::noinline]] inline Interaction settle_coincident(const Pass& pass, TracedPacket& packet,
                                                       Interaction at, const Mask& in_view) {
  const Scenery& scene = pass.shot.scene;
  const Mask glass = packet.hit && is_solid_glass(at.look);
  const Mask back = sees_hidden_back(scene, packet, at);
  if (!any(glass || back)) return at;
  TracedPacket others = other_hits(pass, packet, at, glass || back);
  if (!any(others.hit)) return at;

  const Interaction other = interact_again(scene, others);
  others.hit = others.hit && inverted(sees_culled_back(scene, others, other, in_view));
  const Mask other_is_glass = is_solid_glass(other.look);
  const Mask gives_way = others.hit && inverted(other_is_glass) &&
                         (glass || inverted(sees_hidden_back(scene, others, other)));
  // A surface of glass that is repeated counts once.
  const Float second_index = other.look.ior * other.side;
  const Mask joins = others.hit && glass && other_is_glass && second_index != at.look.ior * at.side;

  if (any(gives_way)) {
    packet.primitive = select(gives_way, others.primitive, packet.primitive);
    packet.instance = select(gives_way, others.instance, packet.instance);
    at = interact_again(scene, packet);
  }
  at.second_index = select(joins, second_index, Float(0));
  at.look.colour = select(joins, at.look.colour * other.look.colour, at.look.colour);
  return at;
}

}  // namespace raylane::kernel::RAYLANE_ISA
