#include "study/lab.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdlib>
#include <numeric>
#include <utility>

#include "render/frame.hpp"

namespace raylane::study {
namespace {

RenderResult checked(RenderResult result) {
  if (!result) throw Halt{result};
  return result;
}

}  // namespace

Spread spread_of(std::vector<double> values) {
  std::ranges::sort(values);
  const std::size_t n = values.size();
  return {std::midpoint(values[(n - 1) / 2], values[n / 2]), values.front(), values.back()};
}

double differing_share(const Picture& a, const Picture& b) {
  const auto differ = [](Pixel p, Pixel q) {
    return std::max({std::abs(p.r - q.r), std::abs(p.g - q.g), std::abs(p.b - q.b)}) > 2;
  };
  return std::inner_product(a.pixels.begin(), a.pixels.end(), b.pixels.begin(), 0.0, std::plus{},
                            differ) /
         a.pixels.size();
}

Size halved(Size size, int times) {
  return {std::max(1, size.width >> times), std::max(1, size.height >> times)};
}

Spread Trial::rays_per_second() const {
  std::vector<double> rates = seconds;
  for (double& rate : rates) rate = rays.total() / rate;
  return spread_of(rates);
}

Spread Trial::step_seconds(Step step) const {
  std::vector<double> times(timings.size());
  std::ranges::transform(timings, times.begin(), [&](const Measurement& m) {
    double sum = 0;
    for (const BlockWork& block : m.blocks) sum += block.step_seconds[std::size_t(step)];
    return sum;
  });
  return spread_of(times);
}

void Lab::begin(double share) { from_ = std::exchange(to_, std::min(1.0, to_ + share)); }

void Lab::report(double share_of_work) {
  if (progress_) progress_(std::lerp(from_, to_, share_of_work));
}

RenderResult Lab::try_one_pixel(RenderOptions options) {
  options.region = Region{0, 0, 1, 1};
  Pixel pixel;
  return checked(render_frame(world_, options, {&pixel, 1}));
}

RenderResult Lab::run(Trial& trial, Measurement* measurement) {
  const Size size = trial.picture.size = trial.options.size;
  trial.picture.pixels.resize(std::size_t(size.width) * size.height);
  RenderResult result =
      checked(render_frame(world_, trial.options, trial.picture.pixels, 0, measurement));
  trial.rays = result.rays;
  return result;
}

void Lab::run_with_progress(Trial& trial, Measurement* measurement) {
  trial.options.progress = [this](double done) { report(done); };
  run(trial, measurement);
}

Size Lab::size_within(double seconds, const RenderOptions& options) {
  // Grows from one pixel, since a whole frame by brute force may take days.
  Trial trial{options};
  const unsigned longest = std::max(options.size.width, options.size.height);
  for (int times = int(std::bit_width(longest)) - 1; times > 0; --times) {
    trial.options.size = halved(options.size, times);
    // A second try keeps one stall of the machine from shrinking the picture.
    if (4 * run(trial).seconds <= seconds) continue;
    if (4 * run(trial).seconds > seconds) return trial.options.size;
  }
  return options.size;
}

void Lab::repeat(std::span<Trial> trials, double seconds, bool time_steps) {
  constexpr double fewest = 3, most = 15;
  double spent = 0, done = 0;
  for (int round = 0; done < 1; ++round) {
    for (std::size_t i = 0; i < trials.size(); ++i) {
      Trial& trial = trials[i];
      if (time_steps) trial.timings.emplace_back().mode = Measurement::Mode::time;
      trial.seconds.push_back(run(trial, time_steps ? &trial.timings.back() : nullptr).seconds);
      spent += trial.seconds.back();
      const double rounds = round + double(i + 1) / trials.size();
      done = std::min({1.0, rounds / fewest, std::max(rounds / most, spent / seconds)});
      report(done);
    }
  }
}

}  // namespace raylane::study
