/// A scene in both forms: as the reference reads it, and as the kernels do.
#pragma once

#include <optional>
#include <vector>

#include "core/picture.hpp"
#include "flat/flat_scene.hpp"
#include "raylane/diagnostic.hpp"

namespace raylane {

/// Nothing changes it once it is built.
struct World {
  /// Builds on `threads` threads; 0 is all.
  explicit World(Scene scene, int threads = 0);

  Scene scene;
  std::vector<Diagnostic> warnings;
  Scales scales;
  flat::FlatScene flat;

 private:
  World(Scene& source, std::nullopt_t /*on the current threads*/);
};

struct Pick {
  std::size_t object;
  double distance;
};

/// The first object along a ray, by the reference.
std::optional<Pick> pick(const World& world, const Vec3& origin, const Vec3& direction);

}  // namespace raylane
