/// The C++ side of numpy_rays.py.
#pragma once

#include <filesystem>
#include <span>

namespace raylane::bench {

/// Registers query/SCENE/camera/THREADS for the meshes of a scene file.
void add_camera_queries(const std::filesystem::path& file, std::span<const int> sides);

}  // namespace raylane::bench
