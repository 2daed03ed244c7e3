/// The arrays of one primitive of a glTF mesh, whether Draco has compressed them or not.
#pragma once

#include <list>
#include <optional>

#include "io/gltf/accessor.hpp"

namespace raylane::gltf {

class Primitive {
 public:
  Primitive(const File& file, const tinygltf::Primitive& source);
  Primitive(const Primitive&) = delete;

  /// Such as "POSITION".
  [[nodiscard]] std::optional<Accessor> attribute(const std::string& name) const;

  int mode;
  std::optional<Accessor> indices;

 private:
  void decompress(const Json& extension);

  const File& file_;
  const tinygltf::Primitive& source_;
  std::map<std::string, Accessor> decompressed_;
  std::list<std::string> storage_;
};

}  // namespace raylane::gltf
