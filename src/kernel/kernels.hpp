/// The way into the kernels. One source is compiled once for each instruction set, each time in a
/// namespace of its own, and each copy is reached only through its table.
#pragma once

#include "core/camera.hpp"
#include "flat/flat_scene.hpp"
#include "kernel/probe.hpp"
#include "kernel/workspace.hpp"
#include "raylane/renderer.hpp"

namespace raylane::kernel {

/// What all blocks of a frame have in common.
struct Frame {
  const flat::FlatScene& scene;
  const RenderOptions& options;
  Lens lens;
  flat::Source eye;
  const flat::Lamp* lamps;  ///< The scene's, with this frame's radii.
  bool soft_shadows;

  [[nodiscard]] const RayOrder& order() const {
    return soft_shadows ? interleaved_order : dense_order;
  }
};

/// Where the caller's own rays are and where their results go. Either `hits` or `blocked` is set.
struct Request {
  const Rays& rays;
  const Hits* hits;
  std::uint8_t* blocked;
  Traversal traversal;
};

struct Kernels {
  int lanes;

  /// What `sample_block` traces every ray with. `probe` may be null.
  void (*trace)(const flat::Geometry& geometry, const RaySpan& rays, Query query,
                Traversal traversal, Scratch& scratch, CountingProbe* probe);

  /// Adds one sample to each pixel of the block whose top left pixel is `corner`. The last sample
  /// leaves the finished pixels in the workspace.
  void (*sample_block)(const Frame& frame, PixelOffset corner, int sample, Workspace& workspace,
                       Tally& tally);

  void (*answer)(const flat::FlatScene& scene, const Request& request, Workspace& workspace);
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
