/// The running mean of a path tracer's samples.
#pragma once

#include <span>
#include <vector>

#include "core/picture.hpp"
#include "raylane/renderer.hpp"

namespace raylane::viewer {

class Film {
 public:
  /// Where the samples that `options` asks for are to be rendered.
  std::span<LinearPixel> batch_for(const RenderOptions& options) {
    batch_.resize(std::size_t(options.size.width) * options.size.height);
    return batch_;
  }

  /// Adds that batch to the samples before it, and shows them all.
  void develop(const RenderOptions& options, std::span<Pixel> pixels) {
    if (options.first_sample == 0) mean_.assign(batch_.size(), {});
    const float weight = float(options.samples) / float(options.first_sample + options.samples);
    for (std::size_t i = 0; i < pixels.size(); ++i) {
      for (std::size_t c = 0; c < 3; ++c) mean_[i][c] += (batch_[i][c] - mean_[i][c]) * weight;
      const auto [r, g, b] = encoded(mean_[i], options.tone_curve);
      pixels[i] = {r, g, b, 255};
    }
  }

 private:
  std::vector<LinearPixel> batch_, mean_;
};

}  // namespace raylane::viewer
