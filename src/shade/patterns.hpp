/// Checkers and bump maps.
#pragma once

#include "shade/patch.hpp"

namespace raylane::kernel::RAYLANE_ISA {

/// A surface at one point. Colours are linear for paths, and else as a screen shows them.
struct Look {
  Vector normal;  ///< For shading.
  Vector colour, emission;
  Float reflect, rough;
  Float glass, ior;  ///< The fraction of the rest that is glass. A thin pane's index is negative.
  Float sampled;     ///< The brightness by which next-event estimation chooses it, if it does.
  Float emitter_radius;       ///< Above 0 if it is then sampled as a sphere.
  Float coverage = Float(1);  ///< A blended surface's alpha.
};

inline Mask on_odd_cell(const Chart& chart) {
  const Float half =
      (floor(chart.u + float(checker_bias)) + floor(chart.v + float(checker_bias))) * 0.5F;
  return half > floor(half);
}

struct Slope {
  Float across, down;
};

/// The bump map's central differences, filtered bilinearly. The map repeats.
inline Slope slope_at(const HeightMap& map, const Chart& chart) {
  // Returns the weight of the second of the two texels around the point. `from` is before the
  // first.
  const auto locate = [](const Float& cells, int texels, std::int32_t* from) {
    const Float repeats = cells * (1.0F / cells_around), inside = repeats - floor(repeats);
    // The comparison also stops a NaN from becoming an index.
    const Float at = select(inside > Float(0), inside, Float(0)) * float(texels) - 0.5F;
    store(from, to_int(floor(at)) - Int(1));
    return at - floor(at);
  };
  std::int32_t left[lanes], top[lanes];
  const Float right = locate(chart.u, map.width, left), lower = locate(chart.v, map.height, top);
  const auto wrap = [](int i, int count) {
    return i >= 0 && i < count ? i : (i + 2 * count) % count;
  };
  Int rows[4];  // Each has 4 texels.
  for (int row = 0; row < 4; ++row) {
    rows[row] = from_lanes<Int>([&](int lane) {
      const std::uint8_t* line =
          map.luminance.data() + std::size_t(wrap(top[lane] + row, map.height)) * map.width;
      std::uint32_t four = 0;
      if (left[lane] >= 0 && left[lane] + 4 <= map.width) {
        __builtin_memcpy(&four, line + left[lane], 4);
      } else {
        for (int i = 0; i < 4; ++i)
          four |= std::uint32_t{line[wrap(left[lane] + i, map.width)]} << 8 * i;
      }
      return std::int32_t(four);
    });
  }
  const auto filtered = [&](int x, int y) {
    const auto texel = [&](int i, int j) {
      return to_float((rows[y + j] >> 8 * (x + i)) & Int(255));
    };
    const auto mix = [](const Float& a, const Float& b, const Float& weight) {
      return a + (b - a) * weight;
    };
    return mix(mix(texel(0, 0), texel(1, 0), right), mix(texel(0, 1), texel(1, 1), right), lower);
  };
  return {filtered(2, 1) - filtered(0, 1), filtered(1, 2) - filtered(1, 0)};
}

/// Gives an object its checker and its bumps. `type` is the index of its shape among the Types.
inline void apply_pattern(int type, const MaterialDetails& details, const Vector& point,
                          const Vector& outwards, const Float& side, bool linear, Look& look) {
  const Vector x = splat(details.x), y = splat(details.y);
  const Vector z = splat(details.z);
  const auto in_frame = [&](const Vector& a) { return Vector{dot(a, x), dot(a, y), dot(a, z)}; };
  const Vector offset = (point - splat(details.origin)) * Float(details.cells_per_unit);
  const Vector own_point = in_frame(offset), own_normal = in_frame(outwards);
  Chart chart{};
  Types::with(type, [&]<class S> {
    chart = Kernel<S>::chart(own_point, own_normal, Float(details.diameter));
  });

  if (details.checker != plain) {
    look.colour = select(on_odd_cell(chart), colour_of(Int(details.checker), linear), look.colour);
  }
  if (const HeightMap* bump = details.material->bump.get()) {
    const Slope slope = slope_at(*bump, chart);
    const Vector along_u = x * chart.along_u.x + y * chart.along_u.y + z * chart.along_u.z;
    const Vector uphill = along_u * slope.across + cross(along_u, outwards) * slope.down;
    look.normal = direction_of(look.normal - uphill * (side * float(bump_strength)));
  }
}

}  // namespace raylane::kernel::RAYLANE_ISA
