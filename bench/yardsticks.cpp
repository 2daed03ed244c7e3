// Changing what one of these does makes old runs incomparable: give it a new name instead.
#include <algorithm>
#include <numeric>
#include <random>

#include <benchmark/benchmark.h>

#include "families.hpp"

namespace raylane::bench {
namespace {

std::vector<unsigned> noise(std::size_t count) {
  std::vector<unsigned> numbers(count);
  std::ranges::generate(numbers, std::mt19937());
  return numbers;
}

}  // namespace

void add_yardsticks() {
  add("yardstick/branches", [] {
    return Task{[numbers = noise(100'000)] {
      std::vector<unsigned> sorted = numbers;
      std::ranges::sort(sorted);
      benchmark::DoNotOptimize(sorted.front());
    }};
  });
  add("yardstick/vectors", [] {
    return Task{[values = std::vector<float>(4'096)]() mutable {
      for (int pass = 0; pass < 1'000; ++pass) {
        for (float& x : values) x = ((x * 0.1F + 0.2F) * x + 0.3F) * x + 0.4F;
        benchmark::DoNotOptimize(values.front());
      }
    }};
  });
  add("yardstick/memory", [] {
    return Task{[numbers = noise(16 << 20)] {
      benchmark::DoNotOptimize(std::reduce(numbers.begin(), numbers.end()));
    }};
  });
}

}  // namespace raylane::bench
