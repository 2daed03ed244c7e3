/// Dealing an image out in tiles. A rank asks for a tile by sending in the pixels of its last one.
#pragma once

#include <span>

#include "app/cli/render.hpp"
#include "raylane/renderer.hpp"

namespace raylane::mpi {

/// The image cut into squares, numbered row by row.
struct Tiling {
  Size image;
  int side = 0;

  /// Tiles are whole blocks, enough of them to keep so many threads busy.
  Tiling(Size image, int threads);

  [[nodiscard]] int count() const;
  [[nodiscard]] Region region(int tile) const;
};

/// On rank 0: deals out all the tiles, renders some itself, and fills `pixels`. Records its own
/// rays and the dealing in `stats`.
void deal_tiles(const Renderer& renderer, const RenderOptions& options, const Tiling& tiling,
                std::span<Pixel> pixels, cli::RenderStats& stats);

/// On the other ranks: renders tiles until there are none left.
RayCounts take_tiles(const Renderer& renderer, const RenderOptions& options, const Tiling& tiling);

}  // namespace raylane::mpi
