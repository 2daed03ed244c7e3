/// What a model file says of its surfaces, in the terms of glTF's metallic-roughness materials.
#pragma once

#include "core/vec.hpp"

namespace raylane {

using Rgba = std::array<float, 4>;

struct Image {
  int width = 0, height = 0;
  std::vector<std::array<std::uint8_t, 4>> texels;  ///< RGBA as stored, row by row from the top.
};

struct Texture {
  enum class Wrap { repeat, clamp, mirror };

  std::shared_ptr<const Image> image;  ///< Null for no texture.
  std::array<Wrap, 2> wrap{};
  bool nearest = false;  ///< Or else bilinear.
  int set = 0;           ///< Of Appearance::uv. That set is not empty.
  /// Two rows that take (u, v, 1) to the image, whose top left is (0, 0) and bottom right (1, 1).
  std::array<float, 6> transform{1, 0, 0, 0, 1, 0};
};

/// Colours are linear. Each texture multiplies its factors.
struct ModelMaterial {
  Rgba colour{1, 1, 1, 1};
  Vec3f emission{};
  float metallic = 0, roughness = 1, transmission = 0, ior = 1.5;
  bool thin = true;        ///< What it transmits goes straight on, as through a pane.
  float alpha_cutoff = 0;  ///< Where alpha is below this there is no surface.
  bool blend = false;      ///< Alpha is the share of the light that the surface stops.
  float normal_scale = 1;
  Texture colour_map{}, emission_map{};  ///< In sRGB.
  Texture metal_rough_map{};             ///< Roughness in green, and metallic in blue.
  Texture normal_map{};                  ///< Red runs along u, and green up the image.
  Texture transmission_map{};            ///< In red.
  std::string name{};                    ///< As its file names it; may be empty.
  /// The camera sees through the back of a face, unless it is solid glass. See shade/culling.hpp.
  bool one_sided = false;
};

/// A named run of a mesh's faces, such as a group of an OBJ file. It ends where the next starts.
struct FaceGroup {
  std::string name;
  std::uint32_t first_face = 0;
};

/// Each array but `materials` is empty, or has a value for each face or vertex of its MeshData.
struct Appearance {
  std::vector<std::shared_ptr<const ModelMaterial>> materials;  ///< At least one.
  std::vector<std::uint32_t> face_materials{};                  ///< Empty: all have the first.
  std::array<std::vector<std::array<float, 2>>, 2> uv{};
  std::vector<Rgba> vertex_colours{};  ///< They multiply the material's.
  std::vector<FaceGroup> groups{};     ///< In the order of their faces; may be empty.
  /// The axes of normal maps, as in glTF: red runs along x, y, z, and green along the normal
  /// crossed with that, times the fourth number, ±1. All four are 0 at a vertex that has none.
  std::vector<std::array<float, 4>> tangents{};
};

}  // namespace raylane
