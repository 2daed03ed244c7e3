/// What all blocks of a frame have in common.
#pragma once

#include "core/block.hpp"
#include "core/camera.hpp"
#include "raylane/tracing.hpp"
#include "shade/lighting.hpp"
#include "shade/materials.hpp"

namespace raylane::kernel {

/// Wider than a query's, so that surfaces that coincide show no speckle however each was rounded.
inline constexpr float picture_tie = 0x1p-19F;

/// What there is to see, all in the assembly's coordinates.
struct Scenery {
  const ShapeList& shapes;
  const Assembly& assembly;
  const Materials& materials;
  const Lighting& lighting;
};

struct Settings {
  Size size;
  int first_sample, samples, ao_rays, mirror_depth, bounces;
  Aov aov;
  Traversal traversal;
  bool paths, compaction, sorting;
  bool sums;  ///< The result is the sum of the samples, and not bytes.
};

struct Shot {
  Scenery scene;
  Settings settings;
  Lens lens;
  Source eye;
  const Lamp* lamps;  ///< The scene's, with this frame's radii.
  bool soft_shadows;

  [[nodiscard]] const RayOrder& order() const {
    return soft_shadows ? interleaved_order : dense_order;
  }
};

}  // namespace raylane::kernel
