/// Checkers and bump maps.
#pragma once

#include "shade/pass.hpp"

namespace raylane::kernel::RAYLANE_ISA {

inline Mask on_odd_cell(const Chart& chart) {
  const Float half =
      (floor(chart.u + float(checker_bias)) + floor(chart.v + float(checker_bias))) * 0.5F;
  return half > floor(half);
}

struct Slope {
  Float across, down;
};

/// The bump map's gradient, filtered bilinearly. The map repeats.
inline Slope slope_at(const Slopes& map, const Chart& chart) {
  struct Between {
    Int before, after;
    Float share;
  };
  const auto locate = [](const Float& cells, int texels) -> Between {
    const Float repeats = cells * (1.0F / cells_around), inside = repeats - floor(repeats);
    // The comparison also stops a NaN from becoming an index.
    const Float at = select(inside > Float(0), inside, Float(0)) * float(texels) - 0.5F;
    const Float before = floor(at), after = before + 1.0F, count = Float(float(texels));
    return {to_int(select(before < Float(0), count - 1.0F, min(before, count - 1.0F))),
            to_int(select(after < count, after, Float(0))), at - before};
  };
  const auto texel = [&](const Int& x, const Int& y) -> Slope {
    std::int32_t index[lanes];
    store(index, y * map.width + x);
    const Int both = from_lanes<Int>([&](int lane) { return map.texels[index[lane]]; });
    return {to_float((both << 16) >> 16), to_float(both >> 16)};
  };
  const auto mix = [](const Slope& a, const Slope& b, const Float& share) -> Slope {
    return {a.across + (b.across - a.across) * share, a.down + (b.down - a.down) * share};
  };
  const Between x = locate(chart.u, map.width), y = locate(chart.v, map.height);
  return mix(mix(texel(x.before, y.before), texel(x.after, y.before), x.share),
             mix(texel(x.before, y.after), texel(x.after, y.after), x.share), y.share);
}

/// Gives the lanes of `chosen`, which lie on one object of type S, its checker and its bumps.
template <class S>
inline void apply_pattern(const Materials& materials, const Finish& finish, const Mask& chosen,
                          const Vector& point, const Vector& outwards, Vector& albedo,
                          Vector& normal) {
  const Vector x = vector_of<Float>(finish.x), y = vector_of<Float>(finish.y);
  const Vector z = vector_of<Float>(finish.z);
  const auto in_frame = [&](const Vector& a) { return Vector{dot(a, x), dot(a, y), dot(a, z)}; };
  const Vector offset = (point - vector_of<Float>(finish.origin)) * Float(finish.cells_per_unit);
  const Chart chart =
      Kernel<S>::chart(in_frame(offset), in_frame(outwards), Float(finish.diameter));

  if (finish.checker != plain) {
    albedo = select(chosen && on_odd_cell(chart), colour_of(Int(finish.checker)), albedo);
  }
  if (finish.bump != plain) {
    const Slope slope = slope_at(materials.slopes[finish.bump], chart);
    const Vector along_u = x * chart.along_u.x + y * chart.along_u.y + z * chart.along_u.z;
    const Vector uphill = along_u * slope.across + cross(along_u, outwards) * slope.down;
    normal = select(chosen, direction_of(normal - uphill * Float(float(bump_strength))), normal);
  }
}

}  // namespace raylane::kernel::RAYLANE_ISA
