/// The performance study of one scene: experiments, then figures, sentences and a page.
#pragma once

#include <string>
#include <vector>

#include "raylane/renderer.hpp"

namespace raylane {
struct World;
}

namespace raylane::study {

struct Figures;

struct Settings {
  std::string scene_name;  ///< Shown as text, whatever bytes it holds.
  /// The frame to study. Its `progress` and `stop` serve the whole study, its `backend` is the
  /// widest one tried and its `threads` the most. `region` and `aov` are ignored.
  RenderOptions frame{.samples = 1};
  /// About how long all the timed runs may take. Less gives wider intervals.
  double seconds = 20;
};

struct Report {
  std::string error;  ///< Why there is no report; empty otherwise.
  bool cancelled = false;
  std::vector<Diagnostic> warnings;   ///< As Renderer::warnings.
  std::vector<std::string> findings;  ///< A few sentences on what limits the scene.
  std::string json, html;
};

Report run(Scene scene, const Settings& settings);

/// The experiments alone. Throws Halt.
Figures measure(const World& world, const Settings& settings);

}  // namespace raylane::study
