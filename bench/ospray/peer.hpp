/// OSPRay's path tracer, on the same scene as ours. Defined only if RAYLANE_OSPRAY is.
#pragma once

#include <functional>
#include <span>

#include "raylane/renderer.hpp"

namespace raylane::bench {

/// Fills a picture with the mean of `samples` new samples for each pixel.
using PathSampler = std::function<void(int samples, std::span<LinearPixel> picture)>;

/// For a scene of plain and glowing meshes. It takes the size, the bounces and the threads from
/// `options`; the first call fixes the threads for good.
PathSampler ospray_sampler(const Scene& scene, const RenderOptions& options);

}  // namespace raylane::bench
