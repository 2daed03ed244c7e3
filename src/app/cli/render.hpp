/// `raylane render`, and the end of it that `raylane-mpi` shares.
#pragma once

#include <cstddef>
#include <variant>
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

/// Bytes for a PNG, or floats for an EXR, row by row from the top.
class Picture {
 public:
  /// Of the kind that `output` is named as.
  Picture(const std::filesystem::path& output, Size size);

  /// Puts what `options` asks for at `x` and `y`. Throws if it cannot be rendered.
  RenderResult render(const Renderer& renderer, const RenderOptions& options, int x = 0, int y = 0);
  void write(const std::filesystem::path& file) const;

  [[nodiscard]] const char* extension() const { return pixels_.index() == 0 ? ".png" : ".exr"; }
  [[nodiscard]] int pixel_bytes() const;
  [[nodiscard]] void* at(int x, int y);

 private:
  Size size_;
  std::variant<std::vector<Pixel>, std::vector<LinearPixel>> pixels_;
};

/// Returns the exit status.
int render(const Arguments& arguments);

/// Writes the picture and the statistics, and prints the last line.
void finish_render(const Arguments& arguments, const Picture& picture, RenderStats stats);

}  // namespace raylane::cli
