/// The peer's hot code: what feeds Embree its rays, and the callbacks of its user geometry.
/// unit.cpp is compiled once for each instruction set, so only plain data crosses this header.
#pragma once

#include <cstddef>
#include <cstdint>

#if RAYLANE_EMBREE >= 4
#include <embree4/rtcore.h>
#else
#include <embree3/rtcore.h>
#endif

namespace raylane::bench::embree {

/// Also the layout of Embree's own points and curve vertices.
struct Ball {
  float centre[3], radius;
};

struct Rod {
  float centre[3], radius, axis[3], half_height;
};

struct Facet {
  float corner[3], first_edge[3], second_edge[3], normal[3];
};

struct Callbacks {
  RTCIntersectFunctionN intersect;
  RTCOccludedFunctionN occluded;
};

/// Ray counts are multiples of this, which is also the length of a stream.
inline constexpr std::size_t ray_multiple = 256;

/// How rays are handed to Embree.
struct Call {
  int width;    ///< 1, 8 or 16.
  bool stream;  ///< Many packets a call. Embree 4 has dropped this.
  bool coherent;
};

struct Job {
  RTCScene scene;
  Call call;
  std::size_t count;
  bool one_origin;
  const float *origin[3], *direction[3];  ///< Directions have unit length.
  const float* reach;                     ///< 0 in an idle slot.
  float* distance;
  std::int32_t* primitive;  ///< Embree's geometry ID plus its primitive ID; −1 for a miss.
  std::uint8_t* blocked;    ///< If not null, this is written in place of the two above.
};

struct Unit {
  Callbacks ball, rod, facet;
  void (*trace)(const Job&);
};

extern const Unit avx2_unit, avx512_unit;

}  // namespace raylane::bench::embree
