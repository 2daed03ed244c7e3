/// The way into each instruction set's shading.
#pragma once

#include "shade/shot.hpp"
#include "shade/tally.hpp"
#include "shade/workspace.hpp"

namespace raylane::kernel {

/// Adds the next samples to each pixel of the block whose top left pixel is `corner`, when `done`
/// have been added, and counts them. The last leaves the result in the workspace.
using SampleBlock = int(const Shot& shot, PixelOffset corner, int done, Workspace& workspace,
                        Tally& tally);

/// For a back end that runs here. Null for the reference.
SampleBlock* sampler_of(std::string_view backend);

}  // namespace raylane::kernel
