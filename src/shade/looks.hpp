/// A finish at one point. Each ray has its own face, material and texels to fetch, so this is done
/// for one ray at a time, and compiled once.
#pragma once

#include "shade/materials.hpp"

namespace raylane::kernel {

struct Spot {
  const Finish& finish;
  std::int32_t face;
  Vec3f weights;  ///< Of its corners.
};

/// The light of each byte of an sRGB colour.
const float* linear_bytes();

/// Adds the options of its line and the materials of its file.
void add_details(const Spot& spot, bool linear, Look<float>& look);

/// Whether an alpha mask leaves a hole there.
bool is_cut_out(const Spot& spot);

/// The step from a smooth mesh's face to the curved surface that its normals suggest.
Vec3f bulge_at(const Spot& spot);

/// The linear emission of a face that is sampled as a light, which it must have all over; else 0.
Vec3f steady_emission(const Finish& finish, std::int32_t face);

}  // namespace raylane::kernel
