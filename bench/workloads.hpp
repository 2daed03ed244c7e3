/// The five scenes and their three kinds of ray.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "core/box.hpp"
#include "harness.hpp"
#include "raylane/renderer.hpp"
#include "raylane/scene_file.hpp"
#include "rays.hpp"

namespace raylane::bench {

/// So that every kind of ray fills whole packets and streams.
inline constexpr int side_multiple = 64;

struct Subject {
  Subject(std::string name, const std::function<Scene()>& make, bool triangles = false);

  std::string name;
  Lazy<Renderer> renderer;
  Lazy<Box> box;            ///< Around the objects that have bounds.
  Lazy<std::size_t> bytes;  ///< Of our tree with its primitives.
  bool triangles;

  /// A short ray is only as precise as the float32 coordinates around it.
  [[nodiscard]] double distance_tolerance() const;
};

/// few, flake, cloud, lattice and, if its OBJ file is there, bunny.
std::vector<Subject> subjects(const std::filesystem::path& bunny);

/// A `.rt` file or a model, named by its stem.
Subject subject_of(const std::filesystem::path& file);

/// Throws the first error, if there is no scene.
Scene loaded(LoadResult result);

/// A family's name, with the side after it unless that is 1024.
std::string sized(std::string_view family, int side);

struct Workload {
  std::string name;  ///< SCENE/RAYS.
  int side;
  Subject subject;
  Lazy<RaySet> rays;      ///< In the scene's coordinates, and in their pixels' Z order.
  Lazy<Answers> answers;  ///< What our fastest back end finds.
  bool primary, shadow;

  /// FAMILY/SCENE/RAYS/TRACER, with the family `sized`.
  [[nodiscard]] std::string title(std::string_view family, std::string_view tracer) const;
};

/// Primary, shadow and bounce rays for a square image. `side` is a multiple of `side_multiple`.
std::vector<Workload> workloads(const Subject& subject, int side);

}  // namespace raylane::bench
