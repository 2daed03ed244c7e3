/// Rendering a frame: blocks of pixels, handed out to threads.
#pragma once

#include <span>

#include "core/counters.hpp"
#include "raylane/renderer.hpp"
#include "render/world.hpp"

namespace raylane {

/// As Renderer::render, and also fills `measurement`, if there is one, as its mode asks.
RenderResult render_frame(const World& world, const RenderOptions& options,
                          std::span<LinearPixel> pixels, std::size_t stride = 0,
                          Measurement* measurement = nullptr);
RenderResult render_frame(const World& world, const RenderOptions& options, std::span<Pixel> pixels,
                          std::size_t stride = 0, Measurement* measurement = nullptr);

}  // namespace raylane
