/// A scene made ready: its geometry at once, and what pictures need when the first is asked for.
#pragma once

#include <memory>
#include <mutex>
#include <optional>
#include <vector>

#include "core/picture.hpp"
#include "raylane/diagnostic.hpp"
#include "shade/lighting.hpp"
#include "shade/materials.hpp"

namespace raylane {

struct World;

struct PictureParts {
  explicit PictureParts(const World& world);

  /// The world's own, unless that is too coarse where the camera stands.
  std::shared_ptr<const Geometry> geometry;
  Scales scales;
  kernel::Materials materials;
  kernel::Lighting lighting;
  std::vector<Diagnostic> warnings;
};

/// Nothing changes it once it is built, and any thread may use it.
struct World {
  /// Builds on `threads` threads; 0 is all.
  explicit World(Scene source, int threads = 0);

  [[nodiscard]] const PictureParts& picture() const;

  Scene scene;
  std::vector<Diagnostic> repairs;
  ShapeList shapes;
  std::shared_ptr<const Geometry> geometry;

 private:
  int threads_;
  mutable std::once_flag picture_built_;
  mutable std::optional<PictureParts> picture_;
};

}  // namespace raylane
