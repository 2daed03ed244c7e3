/// Lights and the camera, as origins of rays in local coordinates.
#pragma once

#include <vector>

#include "core/picture.hpp"
#include "geometry/local_frame.hpp"
#include "trace/ray_span.hpp"

namespace raylane::kernel {

struct Lamp {
  Source source;
  Vec3f colour{};  ///< Times the brightness.
  float radius = 0;
};

struct Lighting {
  Lighting(const Scene& scene, const Scales& scales, const LocalFrame& frame);

  Source camera;
  Vec3f ambient{};
  std::vector<Lamp> lamps;  ///< Those that give any light.
  float ao_reach = 0, half_depth = 0;
};

}  // namespace raylane::kernel
