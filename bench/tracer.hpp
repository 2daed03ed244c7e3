/// Our side of the comparison: the entry point that `render` itself calls.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "flat/geometry.hpp"
#include "raylane/renderer.hpp"
#include "rays.hpp"

namespace raylane::bench {

/// The back ends that have kernels and run here, slowest first.
std::vector<std::string> float_backends();

/// Returns what is timed. The first three must outlive it.
std::function<void()> tracer(const flat::Geometry& geometry, const RaySet& rays, Answers& answers,
                             const TraceOptions& options);

Answers answers_of(const flat::Geometry& geometry, const RaySet& rays, const TraceOptions& options);

}  // namespace raylane::bench
