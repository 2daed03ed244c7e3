/// A model file's materials at a hit.
#pragma once

#include "core/appearance.hpp"
#include "reference/shapes.hpp"

namespace raylane::reference {

/// Colours are linear for paths, and else as a screen shows them.
struct Look {
  Vec3 albedo, normal;
  Vec3 emission{};
  double reflect = 0, rough = 0, glass = 0, ior = 1;
  bool thin = false;
  double coverage = 1;  ///< A blended surface's alpha.
};

/// Null for a crossing without materials.
const ModelMaterial* material_at(const Crossing& crossing);

bool is_hole(const Crossing& crossing);

/// Whether the ray culls, and meets the back of a one-sided face that is not solid glass.
bool is_culled(const Crossing& crossing, const Ray& ray);

/// A face is translucent if it is a thin pane or may let light through by blending, and masked if
/// it may have holes.
enum class Opacity { translucent, masked, opaque };
/// For a crossing that has materials.
Opacity opacity_of_face(const Crossing& crossing);

/// `look.normal` points outwards. Does nothing for a crossing without materials.
void apply_model(const Crossing& crossing, bool linear, Look& look);

}  // namespace raylane::reference
