/// Our side of the comparison: the public API, as any caller has it.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "raylane/renderer.hpp"
#include "rays.hpp"

namespace raylane::bench {

/// The back ends that have kernels and run here, slowest first.
std::vector<std::string> float_backends();

/// Returns what is timed. `rays` and `answers` must outlive it.
std::function<void()> tracer(const Renderer& renderer, const RaySet& rays, Answers& answers,
                             const TraceOptions& options, std::size_t rays_a_call = all_rays);

Answers answers_of(const Renderer& renderer, const RaySet& rays, const TraceOptions& options = {});

}  // namespace raylane::bench
