/// What shading needs to know of each primitive.
#pragma once

#include <span>

#include "core/appearance.hpp"
#include "geometry/assembly.hpp"

namespace raylane::kernel {

inline constexpr std::int32_t plain = -1;

struct Paint {
  std::int32_t colour = 0;      ///< 0xBBGGRR.
  float reflect = 0;            ///< The mirror's weight.
  std::int32_t finish = plain;  ///< An index into Materials::finishes.
  bool operator==(const Paint&) const = default;
};

/// All that is rarer, or varies from point to point, for one object or one piece of a mesh.
struct Finish {
  const Material* material;
  std::int32_t checker = plain;   ///< The second colour.
  Vec3f origin{}, x{}, y{}, z{};  ///< Its PatternFrame, in local coordinates.
  float cells_per_unit = 0;
  float diameter = 0;  ///< In flat cells.

  const MeshData* mesh = nullptr;
  const Appearance* appearance = nullptr;  ///< If it takes its file's materials.
  std::int32_t first_primitive = 0;
  Vector3<Vec3f> for_steps{}, for_normals{};  ///< From the mesh's own coordinates.
  bool smooth = false;
  bool inside_out =
      false;  ///< A mirror image in the flat geometry, whose faces wind the other way.
  bool can_be_sampled = false;  ///< As a light.
};

/// A surface at one point. Colours are linear for paths, and else as a screen shows them.
template <class F>
struct Look {
  Vector3<F> normal;  ///< For shading; on the side of the outward one.
  Vector3<F> colour, emission;
  F reflect, rough;
  F glass, ior;  ///< The share of the rest that is glass. A thin pane's index is negative.
  F emit;        ///< More emission, as a multiple of the colour.
  F sampled;     ///< The brightness by which next-event estimation chooses it, if it does.
};

/// A triangle or a sphere that gives off light, in local coordinates.
struct Emitter {
  Vec3f corner, to_b, to_c;
  float radius;  ///< 0 for a triangle.
  Vec3f emission;
};

/// Chooses among things by their weights. Thing i gets the numbers from starts[i] on, of 2³⁰.
struct Lottery {
  Lottery() = default;
  explicit Lottery(const std::vector<double>& weights);

  std::vector<std::int32_t> starts;  ///< Filled up to a power of two.
  double total = 0;
};

struct Materials {
  /// `flat` holds the pieces of the scene's meshes that are not the assembly's instances. If
  /// there is an `earlier`, it is for the same flat geometry, and paints that match are shared.
  Materials(const Scene& scene, const ShapeList& flat, const Assembly& assembly,
            const Materials* earlier = nullptr);

  std::span<const Paint> paints;  ///< For each flat primitive, and then for each instance.
  std::shared_ptr<const std::vector<Paint>> paint_store;
  std::int32_t first_instance = 0;
  std::vector<Finish> finishes;
  /// Whether any finish has each of these.
  bool smooth = false, patterned = false, detailed = false, masked = false, glassy = false;

  std::vector<Emitter> emitters;
  Lottery by_power;  ///< Area × the sum of the emission's channels.
};

}  // namespace raylane::kernel
