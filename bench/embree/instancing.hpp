/// Our instances against Embree's. Defined only if RAYLANE_EMBREE is.
#pragma once

#include <filesystem>
#include <span>

namespace raylane::bench {

/// Registers instances/SCENE/: rays among 1,000 copies of the triangles of a scene file.
void add_instance_traces(const std::filesystem::path& file, std::span<const int> sides);

/// Registers instances/move/ and instances/memory/, for 10,000 copies of 100,000 triangles.
void add_instance_builds();

}  // namespace raylane::bench
