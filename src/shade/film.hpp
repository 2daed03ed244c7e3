/// From samples to pixels.
#pragma once

#include "shade/pass.hpp"

namespace raylane::kernel::RAYLANE_ISA {

/// Makes the sample show the hit's depth, normal or object.
inline void show_aov(const Pass& pass) {
  Workspace& work = pass.work;
  const Scenery& scene = pass.shot.scene;
  const Aov aov = pass.shot.settings.aov;
  for (int first = pass.begin; first < pass.end; first += lanes) {
    const Mask hit = pass.has_hit(first);
    if (!any(hit)) continue;
    const Float half(scene.lighting.half_depth);
    const Float grey = half / (half + load<Float>(work.path.distance + first));
    Vector shown{grey, grey, grey};
    if (aov == Aov::normal) {
      shown = (load(work.normal, first) + vector_of<Float>(Vec3f{1, 1, 1})) * Float(0.5F);
    } else if (aov == Aov::object) {
      shown = colour_of(from_lanes<Int>([&](int lane) {
        const std::int32_t primitive = work.path.primitive[first + lane];
        return std::int32_t(object_colour(scene.shapes.shape_of(primitive)));
      }));
    }
    store(work.sample, first, select(hit, shown, vector_of<Float>(Vec3f{})));
  }
}

/// Adds the clamped sample to the sum; after the last one, rounds the mean to bytes.
inline void develop(const Pass& pass) {
  Workspace& work = pass.work;
  const int samples = pass.shot.settings.samples;
  // The comparison also turns a NaN into 0.
  const auto clamp = [](const Float& x) {
    return select(x > Float(0), min(x, Float(1)), Float(0));
  };
  const auto byte = [&](const Float& x) { return to_int(x * (255.0F / float(samples)) + 0.5F); };
  for (int first = pass.begin; first < pass.end; first += lanes) {
    const Vector sample = load(work.sample, first);
    Vector sum{clamp(sample.x), clamp(sample.y), clamp(sample.z)};
    if (pass.sample > 0) sum = sum + load(work.sum, first);
    if (pass.sample + 1 < samples) {
      store(work.sum, first, sum);
    } else {
      const Int opaque(~0xffffff);
      store(work.pixels + first, byte(sum.x) | (byte(sum.y) << 8) | (byte(sum.z) << 16) | opaque);
    }
  }
  pass.tally.lap(Step::store);
}

}  // namespace raylane::kernel::RAYLANE_ISA
