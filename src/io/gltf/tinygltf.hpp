/// tinygltf, without its access to files and images, and in a namespace of our own. Debian's
/// libdraco exports another version under the usual name, and whichever is loaded first would win.
#pragma once

#define tinygltf raylane_tinygltf  // NOLINT(readability-identifier-naming)
#define TINYGLTF_NO_FS
#define TINYGLTF_NO_INCLUDE_JSON
#define TINYGLTF_NO_STB_IMAGE
#define TINYGLTF_NO_STB_IMAGE_WRITE
#include <tiny_gltf.h>
