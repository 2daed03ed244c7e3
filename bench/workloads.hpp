/// The five scenes and their three kinds of ray.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "harness.hpp"
#include "raylane/scene_file.hpp"
#include "rays.hpp"
#include "render/world.hpp"

namespace raylane::bench {

struct Subject {
  std::string name;
  Lazy<World> world;
  bool triangles = false;
};

/// few, flake, cloud, lattice and, if its OBJ file is there, bunny.
std::vector<Subject> subjects(const std::filesystem::path& bunny);

/// A `.rt` file, named by its stem.
Subject subject_of(const std::filesystem::path& file);

/// Throws the first error, if there is no scene.
Scene loaded(LoadResult result);

struct Workload {
  std::string name;  ///< SCENE/RAYS.
  int side;
  Subject subject;
  Lazy<RaySet> rays;      ///< In the geometry's local frame, and in the order that `render` uses.
  Lazy<Answers> answers;  ///< What our fastest back end finds.
  bool primary, shadow;

  /// FAMILY/SCENE/RAYS/TRACER, with the side after the family unless it is 1024.
  [[nodiscard]] std::string title(std::string_view family, std::string_view tracer) const;
};

/// Primary, shadow and bounce rays for a square image. `side` is a multiple of `block_side`.
std::vector<Workload> workloads(const Subject& subject, int side);

/// The rays through the centres of a square image's pixels, from the origin.
RaySet primary_rays(const Camera& camera, int side);

}  // namespace raylane::bench
