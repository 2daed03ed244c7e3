/// Each shape's mathematics in float64, as a textbook has it. None of it is shared with the
/// kernels.
#pragma once

#include <optional>
#include <vector>

#include "core/affine.hpp"

namespace raylane::reference {

struct Ray {
  Vec3 origin{};
  Vec3 direction{};                                                   ///< Of unit length.
  double t_min = 0, t_max = std::numeric_limits<double>::infinity();  ///< Crossings lie between.
  /// How many of the surfaces that coincide at its first hit it has already passed through.
  std::size_t surfaces_passed = 0;
  /// It comes from the camera and has not bounced, so it passes the backs of one-sided faces.
  bool culls = false;
};

/// How a pattern is wrapped round the part of a shape that was hit.
enum class Wrap { flat, globe, tube, funnel };

struct Crossing {
  double distance = 0;
  Vec3 normal{};  ///< Outwards, of unit length.
  Wrap wrap = Wrap::flat;
  std::optional<Vec3> smooth_normal{};
  std::size_t face = 0;  ///< Of a mesh, counting through its parts.

  const MeshData* instance = nullptr;
  std::size_t own_face = 0;  ///< Within that mesh instance.
  Vec3 weights{};            ///< Of the face's corners.
  Triangle corners{};
  Affine to_world{};  ///< From the coordinates of its mesh.
  Vec3 bulge{};       ///< The step to the curved surface that a smooth face's normals suggest.
};

/// The ray's first crossing of the shape's surface, leaving out one at the ray's own origin. Where
/// faces tie, it has one for each, in their order. With `masks`, it passes through the holes of a
/// model's alpha masks, and through the backs that the ray culls.
std::vector<Crossing> first_crossings(const Shape& shape, const Ray& ray, bool masks = false);

/// Distances from `origin` that differ by no more than this are the same but for rounding.
double tolerance(const Vec3& origin, double distance);

}  // namespace raylane::reference
