/// Seeded random numbers that are the same on every platform: the standard fixes its engines'
/// output, but not its distributions'.
#pragma once

#include <cstdint>
#include <random>

namespace raylane {

class Random {
 public:
  explicit Random(std::uint64_t seed) : engine_(seed) {}
  double between(double low, double high);

 private:
  std::mt19937_64 engine_;
};

}  // namespace raylane
