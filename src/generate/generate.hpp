/// The benchmark scenes. A count and a seed give the same scene, bit for bit, on every platform.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

#include "raylane/scene.hpp"

namespace raylane {

inline constexpr std::uint64_t default_seed = 1;

struct Generator {
  std::string_view name;
  std::string_view summary;
  std::size_t default_count;
  /// Makes exactly `count` objects, with a camera and one light. The seed moves the spheres of
  /// `cloud`, sizes those of `few`, and colours every kind.
  Scene (*make)(std::size_t count, std::uint64_t seed);
};

/// few, flake, cloud and lattice.
std::span<const Generator> generators();

/// Null if there is none of that name.
const Generator* find_generator(std::string_view name);

}  // namespace raylane
