/// Makes a scene that was built in code as sound as one that was read from a file.
#pragma once

#include <set>
#include <vector>

#include "raylane/diagnostic.hpp"
#include "raylane/scene.hpp"

namespace raylane {

using MeshSet = std::set<const MeshData*>;

bool is_valid(const Camera& camera);

/// Normalises directions, and makes harmless what breaks a rule, with a warning for each: an
/// invalid object becomes a mesh without faces or a triangle without area, so that the others keep
/// their numbers. The meshes of `sound` need no check.
std::vector<Diagnostic> repair(Scene& scene, const MeshSet& sound = {});

/// Adds a warning about an object, unless there are too many to read already.
void warn(std::vector<Diagnostic>& warnings, Code code, const Object& object, const char* message);

}  // namespace raylane
