/// A glTF mesh as MeshData.
#pragma once

#include <span>

#include "core/affine.hpp"
#include "io/models/gltf/materials.hpp"

namespace raylane::gltf {

/// What moves a mesh's vertices before it is placed.
struct Pose {
  std::span<const double> weights;  ///< Of its morph targets.
  std::span<const Affine> joints;   ///< Empty if it has no skin.
  /// A skin's node does not move it, but if that node mirrors, its faces wind clockwise.
  bool is_clockwise = false;
};

using Meshes = std::vector<std::shared_ptr<const MeshData>>;

/// One with all its triangles, and one for each cloud of points. The number of those triangles and
/// points is added to `primitives`, which is held to the limit.
Meshes convert_mesh(File& file, const Json& mesh, const Pose& pose, Materials& materials,
                    ModelReading& reading, std::size_t& primitives);

}  // namespace raylane::gltf
