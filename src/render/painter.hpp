/// One thread's part in a frame.
#pragma once

#include <memory>
#include <span>
#include <vector>

#include "raylane/renderer.hpp"
#include "render/world.hpp"
#include "shade/backend.hpp"

namespace raylane {

/// Where a frame goes.
struct Target {
  Region region;
  std::span<Pixel> pixels;  ///< Either these or the next are empty.
  std::span<LinearPixel> linear;
  std::size_t stride;
  Measurement* measurement;  ///< May be null.
};

class Painter {
 public:
  /// Without `sampler`, it paints with the reference.
  Painter(const World& world, const PictureParts& parts, const RenderOptions& options,
          kernel::SampleBlock* sampler, const Target& target);

  /// Paints the target's part of the block whose top left pixel is `corner`. Returns false if it
  /// was asked to stop first.
  bool paint(PixelOffset corner);

  /// Adds what it has counted to `rays` and to the target's measurement.
  void report(RayCounts& rays) const;

 private:
  void paint_with_reference(PixelOffset corner);
  void copy_pixels(PixelOffset corner);
  void put(int x, int y, const Vec3& mean) const;
  void copy_costs(PixelOffset corner);
  [[nodiscard]] Pixel* pixel_at(int x, int y) const;
  [[nodiscard]] bool is_wanted(int x, int y) const;

  const Scene& scene_;
  const Scales& scales_;
  const RenderOptions& options_;
  kernel::SampleBlock* sampler_;
  double gain_;  ///< By the exposure.
  Target target_;
  std::vector<kernel::Lamp> lamps_;
  kernel::Shot shot_;
  std::unique_ptr<kernel::Workspace> workspace_;
  std::vector<Cost> costs_;
  kernel::Tally tally_;
};

}  // namespace raylane
