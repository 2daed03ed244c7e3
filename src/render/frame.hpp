/// Rendering a frame: blocks of pixels, handed out to threads.
#pragma once

#include "raylane/renderer.hpp"
#include "render/world.hpp"
#include "shade/shot.hpp"

namespace raylane {

/// Where a frame goes.
struct Target {
  std::span<Pixel> pixels{};  ///< Either these or the next are empty.
  std::span<LinearPixel> linear{};
  std::size_t stride = 0;
  std::function<std::unique_ptr<Observer>()> make_observer{};  ///< For each thread, if it is set.
};

RenderResult render_frame(const World& world, const RenderOptions& options, Target target);

}  // namespace raylane
