#include "shade/tally.hpp"

namespace raylane::kernel {

void Tally::lap(Step step) {
  if (!timing) return;
  const auto now = std::chrono::steady_clock::now();
  step_seconds[std::size_t(step)] += std::chrono::duration<double>(now - lap_start).count();
  lap_start = now;
}

}  // namespace raylane::kernel
