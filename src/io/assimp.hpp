/// The part of reading PLY and STL that Assimp does.
#pragma once

#include "io/model.hpp"

namespace raylane {

/// `format` is "ply" or "stl". Assimp trusts counts and reads on past the end, so `bytes` must
/// have been checked.
MeshData import_mesh(std::string_view bytes, const std::string& format, ModelReading& reading);

}  // namespace raylane
