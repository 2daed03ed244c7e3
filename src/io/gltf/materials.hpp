/// A glTF file's materials, each converted when it is first used.
#pragma once

#include <map>

#include "io/gltf/file.hpp"
#include "io/model.hpp"

namespace raylane::gltf {

struct Surface {
  std::shared_ptr<const ModelMaterial> material;
  /// For each set of Appearance::uv that its textures use, the n of the file's TEXCOORD_n.
  std::vector<int> uv_sets{};
};

class Materials {
 public:
  Materials(const File& file, ModelReading& reading) : file_(file), reading_(reading) {}

  /// With an `index` of −1 it is plain grey, or white under vertex colours.
  const Surface& surface(int index, bool vertex_colours);

 private:
  Surface convert(const tinygltf::Material& source);
  Texture texture(int index, int set, const Json& extensions, std::vector<int>& uv_sets);
  Images::Shared image(int index);

  const File& file_;
  ModelReading& reading_;
  const Surface grey_{plain_material()}, white_{std::make_shared<ModelMaterial>()};
  std::map<int, Surface> surfaces_;
  std::map<int, Images::Shared> images_;
};

}  // namespace raylane::gltf
