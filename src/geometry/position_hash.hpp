/// Hashes by which vertices and edges are recognised, whatever their indices.
#pragma once

#include <bit>
#include <cstdint>

#include "core/box.hpp"

namespace raylane {

/// Each bit of the result depends on each of `x`. The factor is 2⁶⁴ over the golden ratio.
inline std::uint64_t mixed(std::uint64_t x) {
  for (int round = 0; round < 2; ++round) x = (x ^ x >> 31) * 0x9e3779b97f4a7c15;
  return x ^ x >> 29;
}

inline std::uint64_t hash_of(const Vec3& position) {
  std::uint64_t hash = 1;
  // Adding 0 turns −0 into 0.
  for (const double x : {position.x, position.y, position.z})
    hash = mixed(hash + std::bit_cast<std::uint64_t>(x + 0.0));
  return hash;
}

/// The exclusive or of the hashes of a face's edges, from those of its corners. An edge that two
/// faces share cancels out of the exclusive or over both, so that of a closed surface is 0.
inline std::uint64_t hash_of_edges(std::uint64_t a, std::uint64_t b, std::uint64_t c) {
  const auto edge = [](std::uint64_t p, std::uint64_t q) { return p == q ? 0 : mixed(p + q); };
  return edge(a, b) ^ edge(b, c) ^ edge(c, a);
}

}  // namespace raylane
