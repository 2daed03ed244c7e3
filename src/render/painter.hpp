/// One thread's part in a frame.
#pragma once

#include <memory>
#include <span>
#include <vector>

#include "raylane/renderer.hpp"
#include "render/world.hpp"
#include "shade/kernels.hpp"

namespace raylane {

/// Where a frame goes.
struct Target {
  Region region;
  std::span<Pixel> pixels;
  std::size_t stride;
  Measurement* measurement;  ///< May be null.
};

class Painter {
 public:
  /// Without `kernels`, it paints with the reference.
  Painter(const World& world, const PictureParts& parts, const RenderOptions& options,
          const kernel::Kernels* kernels, const Target& target);

  /// Paints the target's part of the block whose top left pixel is `corner`. Returns false if it
  /// was asked to stop first.
  bool paint(PixelOffset corner);

  /// Adds what it has counted to `rays`.
  void report(RayCounts& rays) const;

 private:
  void paint_with_reference(PixelOffset corner);
  void copy_pixels(PixelOffset corner);
  void copy_costs(PixelOffset corner);
  [[nodiscard]] Pixel* pixel_at(int x, int y) const;
  [[nodiscard]] bool is_wanted(int x, int y) const;

  const Scene& scene_;
  const Scales& scales_;
  const RenderOptions& options_;
  const kernel::Kernels* kernels_;
  Target target_;
  std::vector<kernel::Lamp> lamps_;
  kernel::Shot shot_;
  std::unique_ptr<kernel::Workspace> workspace_;
  std::vector<Cost> costs_;
  kernel::Tally tally_;
};

}  // namespace raylane
