/// From hits to points, normals and colours, for both ways of shading.
#pragma once

#include "shade/patterns.hpp"
#include "shade/rounding.hpp"

namespace raylane::kernel::RAYLANE_ISA {

/// A computed hit point may lie on the wrong side of its surface, by this fraction of the numbers
/// that made it: up to 7 roundings in the distance, 2 in the point, and 7 in the next ray's test.
inline constexpr float hit_error = roundings(16);

/// The step that raises a hit point `height` above its surface, whose `normal` faces the ray.
///
/// A step along the normal would go through the other wall of a sharp crease. The ray came through
/// free space, so the step goes back along it, but no farther than its `length`. Only a grazing
/// ray, which would have to go back a long way, takes the rest along the normal.
inline Vector step_off_surface(const Vector& direction, const Float& length, const Vector& normal,
                               const Float& height) {
  constexpr float grazing_cosine = 1.0F / 32;
  const Float cosine = -dot(direction, normal);
  const Float back = height / max(cosine, Float(grazing_cosine));
  return normal * (height - back * cosine) - direction * min(back, length);
}

struct Interaction {
  Look look;              ///< Its normal is on the viewer's side.
  Vector face_normal;     ///< On the viewer's side.
  Float side;             ///< 1 if the viewer is outside, and else −1.
  Vector weights;         ///< Barycentric coordinates.
  Vector before, beyond;  ///< Points just off the surface, from which rays never hit it.
  Float extent;           ///< The size of the numbers that made the point.
  /// The index of a second surface of glass in the same place, times its side; or else 0.
  Float second_index = Float(0);
};

/// For Phong shading, which has no gamma.
inline Vector on_screen(const Vector& light) {
  const auto channel = [](const Float& x) {
    const Float root = sqrt(select(x > Float(0), min(x, Float(1)), Float(0)));
    return gather_lanes(srgb_by_root.data(), to_int(root * float(root_steps) + 0.499F)) *
           (1.0F / 255);
  };
  return {channel(light.x), channel(light.y), channel(light.z)};
}

inline void apply_model(const Patch& patch, bool linear, Look& look) {
  const ModelMaterial& model = *patch.material;
  const auto textured = [&](const Vector& light, const Texture& map) {
    return (linear ? light : on_screen(light)) * patch.texel(map, linear).colour;
  };
  look.colour = textured({patch.tint(0), patch.tint(1), patch.tint(2)}, model.colour_map);
  if (model.emission != Vec3f{})
    look.emission = textured(splat(model.emission), model.emission_map);
  if (patch.details.material->reflect == 0) {
    // Under Phong shading a metal mirrors no light source, so half of it stays diffuse.
    const Vector map = patch.texel(model.metal_rough_map).colour;
    look.reflect = map.z * (model.metallic * (linear ? 1 : 0.5F));
    look.rough = map.y * model.roughness;
  }
  look.glass = Float(model.transmission);
  if (model.transmission_map.image)
    look.glass = look.glass * patch.texel(model.transmission_map).colour.x;
  if (model.blend && patch.details.has_faces)
    look.coverage = min(patch.tint(3) * patch.texel(model.colour_map).alpha, Float(1));
  look.ior = Float(patch.details.is_thin(model) ? -model.ior : model.ior);
  if (!model.normal_map.image || !patch.details.has_faces) return;
  look.normal = patch.mapped(look.normal);
}

/// For the lanes that are `detailed`.
RAYLANE_HOT [[gnu::noinline]] inline void apply_details(const MaterialHits& hits,
                                                        const Mask& detailed, const Vector& point,
                                                        bool linear, Interaction& at) {
  const Vector outwards = at.face_normal * at.side;
  for_each_patch(hits, detailed, at.weights, [&](const Patch& patch) {
    const MaterialDetails& details = patch.details;
    const Material& line = *details.material;
    Look look = at.look;
    look.normal = outwards;
    if (details.smooth) {
      const Vector smooth = patch.smooth_normal();
      look.normal = select(dot(smooth, smooth) > Float(0.5F),
                           smooth * copysign(Float(1), dot(smooth, outwards)), outwards);
    }
    if (patch.material) apply_model(patch, linear, look);
    if (details.cells_per_unit > 0) {
      const int type = hits.type[hits.uniform ? 0 : patch.leader];
      apply_pattern(type, details, point, outwards, at.side, linear, look);
    }
    if (line.rough > 0) look.rough = Float(float(line.rough));
    if (line.glass > 0) look.glass = Float(1), look.ior = Float(float(line.glass));
    if (details.can_be_sampled) {
      look.sampled = Float(l1_norm(details.steady_emission(patch.material)));
      look.emitter_radius = Float(details.emitter_radius);
    }
    look.emission = look.emission + look.colour * Float(float(line.emit));
    look.normal = look.normal * at.side;

    using Fields = std::array<Float, sizeof(Look) / sizeof(Float)>;
    auto all = std::bit_cast<Fields>(at.look);
    for (int f = 0; const Float& own : std::bit_cast<Fields>(look))
      all[f] = select(patch.chosen, own, all[f]), ++f;
    at.look = std::bit_cast<Look>(all);
  });
}

/// `distance` is 0 where there is no hit. `linear` asks for colours as paths use them.
inline Interaction interact(const MaterialHits& hits, const Mask& hit, const Vector& origin,
                            const Vector& direction, const Float& distance, bool from_eye,
                            bool linear) {
  const Materials& materials = hits.materials;
  const Vector zero = splat(0), step = direction * distance, point = origin + step;
  const Contact contact = hits.contact(origin, zero, step, materials.smooth || materials.detailed);
  const Float side = copysign(Float(1), -dot(contact.normal, direction));
  const Float extent = l1_norm(point) + l1_norm(origin);
  const Vector facing = contact.normal * side;
  const Float error = (extent + contact.size) * hit_error;
  // The hit may have won a tie with a surface that is a little nearer, or farther. New rays start
  // clear of that one too.
  const Vector tie = step * Float(2 * picture_tie);
  // The origin of any other ray is a safe place to go back to, but the eye may touch a surface.
  const Float way_back = from_eye ? Float(infinity) : distance * (1 - 2 * picture_tie);
  const Float none(0);
  Interaction at{{facing, colour_of(hits.basic(&BasicMaterial::colour), linear), zero,
                  hits.basic(&BasicMaterial::reflect), none, none, Float(1), none, none},
                 facing,
                 side,
                 contact.weights,
                 point + (step_off_surface(direction, way_back, facing, error) - tie),
                 point + (tie - facing * error),
                 extent};
  if (materials.all_details.empty()) return at;
  if (const Mask detailed = hit && float_mask(hits.basic(&BasicMaterial::details) > Int(plain));
      any(detailed)) {
    Interaction copy = at;  // So that the usual case stays in registers.
    apply_details(hits, detailed, point, linear, copy);
    at = copy;
  }
  return at;
}

/// Surfaces that a ray meets within this of its hit `at`, at `distance`, are in the same place. It
/// is how far the ray runs to the depth of `beyond`.
inline Float coincidence_margin(const Interaction& at, const Vector& origin,
                                const Vector& direction, const Float& distance) {
  const Float depth = dot(origin + direction * distance - at.beyond, at.face_normal);
  const Float cosine = max(-dot(direction, at.face_normal), Float(tiny));
  return min(abs(depth) / cosine, distance * 0.5F);
}

inline Vector mirrored(const Vector& direction, const Vector& normal) {
  return direction - normal * (dot(direction, normal) * 2.0F);
}

}  // namespace raylane::kernel::RAYLANE_ISA
