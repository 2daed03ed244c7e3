#include "study/pilot.hpp"

#include <algorithm>
#include <numeric>
#include <random>

namespace raylane::study {

double sum_of(const StepSeconds& seconds) { return std::reduce(seconds.begin(), seconds.end()); }

StepSeconds processor_seconds(const BlockWork& block) {
  StepSeconds seconds = block.step_seconds;
  const double by_wall = sum_of(seconds);
  // A coarse clock may not have ticked.
  if (by_wall > block.seconds && block.seconds > 0) {
    for (double& step : seconds) step *= block.seconds / by_wall;
  }
  return seconds;
}

Pilot::Pilot(Size size, RayCounts rays, std::vector<StepSeconds> timed)
    : size(size), rays(rays), blocks(std::move(timed)), by_time_(blocks.size()) {
  for (const StepSeconds& block : blocks) {
    std::ranges::transform(whole, block, whole.begin(), std::plus{});
  }
  std::iota(by_time_.begin(), by_time_.end(), 0);
  std::ranges::stable_sort(by_time_, std::greater{}, [&](int i) { return sum_of(blocks[i]); });
}

std::vector<int> Pilot::sample(int index, int parts) const {
  std::mt19937 random(parts);
  std::vector<int> chosen;
  for (std::size_t first = 0; first < by_time_.size(); first += parts) {
    const std::size_t rank = first + (random() + std::size_t(index)) % parts;
    if (rank < by_time_.size()) chosen.push_back(by_time_[rank]);
  }
  std::ranges::sort(chosen);
  return chosen;
}

double Pilot::share_in(std::span<const int> chosen, std::optional<Step> step) const {
  const auto of = [&](const StepSeconds& s) { return step ? s[std::size_t(*step)] : sum_of(s); };
  double seconds = 0;
  for (const int block : chosen) seconds += of(blocks[block]);
  if (seconds > 0) return seconds / of(whole);
  return step ? share_in(chosen) : double(chosen.size()) / blocks.size();
}

}  // namespace raylane::study
