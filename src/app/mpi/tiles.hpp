/// Dealing an image out in tiles. A rank asks for a tile by sending in the pixels of its last one.
#pragma once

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

/// On rank 0: deals out all the tiles, renders some itself, and fills `picture`. Records its own
/// rays and the dealing in `stats`.
void deal_tiles(const Renderer& renderer, const RenderOptions& options, const Tiling& tiling,
                cli::Picture& picture, cli::RenderStats& stats);

/// On the other ranks: renders tiles into `picture`, which is as large as one, until there are none
/// left.
RayCounts take_tiles(const Renderer& renderer, const RenderOptions& options, const Tiling& tiling,
                     cli::Picture& picture);

}  // namespace raylane::mpi
