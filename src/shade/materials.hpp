/// What shading needs to know of each primitive.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "geometry/geometry.hpp"

namespace raylane::kernel {

inline constexpr std::int32_t plain = -1;

struct Paint {
  Ref place{};                  ///< Of the primitive's fields.
  std::int32_t colour = 0;      ///< 0xBBGGRR.
  float reflect = 0;            ///< The mirror's weight.
  std::int32_t finish = plain;  ///< An index into Materials::finishes.
};

/// A bump map's central differences: across in a texel's low 16 bits, down in its high 16.
struct Slopes {
  int width = 0, height = 0;
  std::vector<std::int32_t> texels;
};

/// The options of an object whose surface varies from point to point.
struct Finish {
  Vec3f origin{}, x{}, y{}, z{};  ///< Its PatternFrame, in local coordinates.
  float cells_per_unit = 0;
  float diameter = 0;            ///< In flat cells.
  std::int32_t checker = plain;  ///< The second colour.
  std::int32_t bump = plain;     ///< An index into Materials::slopes.
  bool smooth = false;
  std::int32_t normals_offset = 0;  ///< From a primitive's number to its corner normals' index.
};

struct Materials {
  Materials(const Scene& scene, const Geometry& geometry);

  std::vector<Paint> paints;  ///< For each primitive.
  std::vector<Finish> finishes;
  std::vector<Slopes> slopes;
  std::vector<std::array<Vec3f, 3>> corner_normals;  ///< All zero for a flat face.
};

}  // namespace raylane::kernel
