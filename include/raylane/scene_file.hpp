/// Reading and writing `.rt` files.
#pragma once

#include <filesystem>
#include <optional>
#include <string_view>
#include <vector>

#include "raylane/diagnostic.hpp"
#include "raylane/scene.hpp"

namespace raylane {

enum class ReadMode { strict, standard, lenient };

struct LoadResult {
  std::optional<Scene> scene;  ///< Empty if, and only if, there is an error among `diagnostics`.
  std::vector<Diagnostic> diagnostics;
};

[[nodiscard]] LoadResult load_scene(const std::filesystem::path& file,
                                    ReadMode mode = ReadMode::standard);

/// Textures and meshes are looked for in `folder`, and then in the working directory.
[[nodiscard]] LoadResult parse_scene(std::string_view text, ReadMode mode = ReadMode::standard,
                                     const std::filesystem::path& folder = {});

/// Replaces `file` atomically. Returns the fault, if there is one.
[[nodiscard]] std::optional<Diagnostic> save_scene(const Scene& scene,
                                                   const std::filesystem::path& file);

}  // namespace raylane
