/// A scene with its textures and meshes as one run of bytes, for another rank of the same program.
/// Numbers keep every bit. The bytes are no file format: they follow this build's layout.
#pragma once

#include <string>

#include "raylane/scene.hpp"

namespace raylane::mpi {

/// A texture or mesh that several objects share is stored once.
std::string pack(const Scene& scene);

/// Throws std::runtime_error if the bytes end early or late.
Scene unpack(std::string bytes);

}  // namespace raylane::mpi
