/// The live viewer's entry point.
#pragma once

#include <filesystem>
#include <optional>

#include "app/viewer/reading.hpp"
#include "raylane/renderer.hpp"

namespace raylane::viewer {

struct Options {
  Source source{};
  RenderOptions render{};              ///< Its size, region, camera, progress and stop are unused.
  std::optional<Size> size{};          ///< Empty: the scene's `R`, or else RenderOptions' default.
  int frames = 0;                      ///< Above 0: show so many, print the mean FPS and return.
  std::filesystem::path screenshot{};  ///< Save the window after `frames`, or when refined; return.
};

/// Shows the scene until the user quits, which ends the process. Otherwise it returns the exit
/// status or throws. With no display it fails, unless `frames` or `screenshot` gives it a reason to
/// draw off screen.
int view(const Options& options);

}  // namespace raylane::viewer
