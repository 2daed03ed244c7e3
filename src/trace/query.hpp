/// The caller's own rays, on their way to the kernels.
#pragma once

#include "raylane/tracing.hpp"
#include "trace/scratch.hpp"

namespace raylane::kernel {

/// Where the rays are and where their results go. Either `hits` or `blocked` is set.
struct RayQuery {
  const Rays& rays;
  const Hits* hits;
  std::uint8_t* blocked;
  Traversal traversal;
};

struct QueryScratch {
  RayBuffer<window_rays> imported;
  Scratch traversal;
};

}  // namespace raylane::kernel
