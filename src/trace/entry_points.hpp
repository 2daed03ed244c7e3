/// The way into one instruction set's traversals.
#pragma once

#include "trace/query.hpp"

namespace raylane::kernel::RAYLANE_ISA {

/// Finds the rays' hits. `probe` may be null.
void trace(const TopLevelBvh& top_level, const RaySpan& rays, Query query, Traversal traversal,
           Scratch& scratch, Probe* probe);

/// The same within one bottom-level tree. It leaves the rays' `instance` alone.
void trace(const BottomLevelBvh& geometry, const RaySpan& rays, Query query, Traversal traversal,
           Scratch& scratch, Probe* probe);

/// The same for one ray, in a world that `is_one_tree`.
LoneHit trace_lone_ray(const TopLevelBvh& top_level, const LoneRay& ray, Query query,
                       Scratch& scratch, Probe* probe);

// These two are in points/. They return how often points entered an instance of the top tree.
std::int64_t find_closest(const ClosestQuery& query);
std::int64_t add_winding_numbers(const WindingQuery& query, WindingScratch& scratch);

extern const Kernels kernels;

}  // namespace raylane::kernel::RAYLANE_ISA
