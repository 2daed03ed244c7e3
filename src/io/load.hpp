/// `load_scene`, with what the command line may add.
#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <variant>

#include "io/models/companions.hpp"
#include "raylane/scene_file.hpp"

namespace raylane {

/// The point of a cylinder or a cone that a `.rt` line's position gives. From an apex, the axis
/// leads to the base.
enum class Anchor { centre, base, apex };

struct LoadOptions {
  /// A camera itself, or the number or name of one of the file's. "auto" frames everything, and
  /// an empty name takes the file's first, if it has one.
  std::variant<std::string, Camera> camera{};
  bool z_up = false;  ///< For a model alone.
  Anchor cylinders = Anchor::centre, cones = Anchor::centre;
  std::optional<Size> size{};  ///< Of the picture that a model is to fit.
  /// Gets the share that is done of the file that is being read.
  std::function<void(double)> progress{};
  CompanionOptions companions{};
};

/// Whether the name is that of a glTF, OBJ, PLY or STL file. Its scene has one object.
bool is_model(const std::filesystem::path& file);

/// Hidden, or the library would export it along with its public namesake.
[[nodiscard, gnu::visibility("hidden")]] LoadResult load_scene(const std::filesystem::path& file,
                                                               ReadMode mode,
                                                               const LoadOptions& options);

/// Applies the camera and the anchors to what `parse_scene` gave.
[[nodiscard]] LoadResult adjusted(LoadResult parsed, const LoadOptions& options);

/// Undoes the anchors, for writing to the file that the scene came from.
[[nodiscard]] Scene as_anchored(Scene scene, const LoadOptions& options);

}  // namespace raylane
