/// `raylane render`, and the end of it that `raylane-mpi` shares.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "app/cli/arguments.hpp"

namespace raylane::cli {

/// What `--stats` holds.
struct RenderStats {
  Size size;
  int samples = 0;
  RenderResult result;
  double parse_seconds = 0, build_seconds = 0, write_seconds = 0;

  // For many machines only.
  std::vector<int> tiles_per_rank;
  int tile_side = 0;
  std::size_t scene_bytes = 0;
  double serve_seconds = 0;  ///< What rank 0 spent on taking tiles in and dealing them out.
};

/// Returns the exit status.
int render(const Arguments& arguments);

/// Writes the picture and the statistics, and prints the last line.
void finish_render(const Arguments& arguments, std::span<const Pixel> pixels, RenderStats stats);

}  // namespace raylane::cli
