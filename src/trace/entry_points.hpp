/// The way into one instruction set's traversals. One source is compiled once for each set, each
/// time in a namespace of its own.
#pragma once

#include "geometry/geometry.hpp"
#include "trace/probe.hpp"
#include "trace/query.hpp"

namespace raylane::kernel::RAYLANE_ISA {

/// From this many, it pays to sort rays, and to hand some from a tile to a stream.
inline constexpr int many_primitives = 512;

/// Finds the rays' hits. `probe` may be null.
void trace(const Geometry& geometry, const RaySpan& rays, Query query, Traversal traversal,
           Scratch& scratch, Probe* probe);

/// The same for the caller's own rays, of which there is at least one.
void answer(const Geometry& geometry, const RayQuery& query, QueryScratch& scratch);

}  // namespace raylane::kernel::RAYLANE_ISA
