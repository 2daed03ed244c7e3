/// The way into the kernels. One source is compiled once for each instruction set, each time in a
/// namespace of its own, and each copy is reached only through its table.
#pragma once

#include "shade/shot.hpp"
#include "shade/tally.hpp"
#include "shade/workspace.hpp"
#include "trace/query.hpp"

namespace raylane::kernel {

struct Kernels {
  // See trace/entry_points.hpp for these two.
  void (*trace)(const Geometry& geometry, const RaySpan& rays, Query query, Traversal traversal,
                Scratch& scratch, Probe* probe);
  void (*answer)(const Geometry& geometry, const RayQuery& query, QueryScratch& scratch);

  /// Adds one sample to each pixel of the block whose top left pixel is `corner`. The last sample
  /// leaves the finished pixels in the workspace.
  void (*sample_block)(const Shot& shot, PixelOffset corner, int sample, Workspace& workspace,
                       Tally& tally);
};

namespace scalar {
extern const Kernels kernels;
}
namespace sse42 {
extern const Kernels kernels;
}
namespace avx2 {
extern const Kernels kernels;
}
namespace avx512 {
extern const Kernels kernels;
}
namespace neon {
extern const Kernels kernels;
}

}  // namespace raylane::kernel
