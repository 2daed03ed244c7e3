/// The functions behind one instruction set's table; kernels.hpp has their contracts.
#pragma once

#include "kernel/kernels.hpp"

namespace raylane::kernel::RAYLANE_ISA {

void trace(const flat::Geometry& geometry, const RaySpan& rays, Query query, Traversal traversal,
           Scratch& scratch, CountingProbe* probe);

void sample_block(const Frame& frame, PixelOffset corner, int sample, Workspace& workspace,
                  Tally& tally);

}  // namespace raylane::kernel::RAYLANE_ISA
