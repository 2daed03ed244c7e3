/// The live viewer's entry point.
#pragma once

#include <filesystem>
#include <optional>
#include <string_view>

#include "raylane/renderer.hpp"
#include "raylane/scene_file.hpp"

namespace raylane::viewer {

struct Options {
  std::filesystem::path file{};      ///< Empty: show `built_in_text`.
  std::string_view built_in_text{};  ///< A scene in the `.rt` format.
  ReadMode mode = ReadMode::standard;
  RenderOptions render{};              ///< Its size, region, camera, progress and stop are unused.
  std::optional<Size> size{};          ///< Empty: the scene's `R`, or else RenderOptions' default.
  int frames = 0;                      ///< Above 0: show so many, print the mean FPS and return.
  std::filesystem::path screenshot{};  ///< Save the window after `frames`, or when refined; return.
};

/// Shows the scene until the user quits, and returns the exit status or throws. With no display it
/// fails, unless `frames` or `screenshot` gives it a reason to draw off screen.
int view(const Options& options);

}  // namespace raylane::viewer
