/// What the camera sees in each cell of a map.
#pragma once

#include <string>
#include <vector>

#include "render/world.hpp"
#include "study/heat_map.hpp"

namespace raylane::study {

/// An object or, since a model is often one object, a connected part of a mesh.
struct Thing {
  std::string name;  ///< Printable. It holds the user's name for a mesh.
  double picture_share = 0;
};

struct Sight {
  static constexpr int background = 0;  ///< The first thing.

  std::vector<Thing> things;
  std::vector<int> thing_in;  ///< For each cell, at its middle.
  Grid overlap;               ///< The leaves whose boxes hold the point that is seen.
};

Sight look(const World& world, const RenderOptions& options, int cell_side);

/// For each face, the first of those that it is joined to. Corners in one place are one corner.
/// A set of more than `large` faces, such as a whole building, is cut at its creases.
std::vector<std::int32_t> first_joined_faces(const MeshData& mesh, std::size_t large);

}  // namespace raylane::study
