#include "study/experiment.hpp"

#include <tuple>

namespace raylane::study {
namespace {

RenderOptions on_threads(RenderOptions options, int threads) {
  options.threads = threads;
  return options;
}

/// All that can differ between two ways to draw one picture.
auto way_of(const RenderOptions& o) {
  return std::tie(o.backend, o.traversal, o.threads, o.compaction, o.sorting);
}

}  // namespace

Experiment::Experiment(Lab& lab, const Frame& frame, const Pilot& pilot, double run_seconds)
    : lab(lab),
      frame(frame),
      pilot(pilot),
      run_seconds(run_seconds),
      base(same_picture(on_threads(frame.options, 1))) {}

const Trial& Experiment::same_picture(const RenderOptions& options) {
  for (const Trial& trial : trials_) {
    if (trial.expected && way_of(trial.options) == way_of(options)) return trial;
  }
  Trial& trial = trials_.emplace_back(lab.trial(options, pilot, run_seconds));
  trial.expected = &frame.picture;
  add(lab.job(trial));
  return trial;
}

const Trial& Experiment::other_picture(const RenderOptions& options) {
  if (options.size == pilot.size) {
    trials_.push_back({options, &pilot, nullptr, base.parts});
  } else {
    pilots_.push_back(lab.pilot(on_threads(options, frame.options.threads), run_seconds));
    trials_.push_back(lab.trial(options, pilots_.back(), run_seconds));
  }
  add(lab.job(trials_.back()));
  return trials_.back();
}

void Experiment::run(double seconds) {
  lab.repeat(jobs_, seconds);
  for (Trial& trial : trials_) trial.centre();
}

Pending<FrameTime> time_steps(Experiment& experiment) {
  return [&base = experiment.base, &pilot = experiment.pilot] {
    FrameTime time{spread_of(base.seconds), {}, {}};
    std::ranges::transform(base.step_seconds, time.step_seconds.begin(), spread_of);
    time.waiting = std::max(0.0, 1 - base.busy_seconds / base.wall_seconds);
    double all = 0;
    for (const Spread& step : time.step_seconds) all += step.median;
    for (Spread& step : time.step_seconds) step = step.times(time.seconds.median / all);

    for (const StepSeconds& seconds : pilot.blocks) {
      BlockWork& block = time.blocks.blocks.emplace_back();
      for (std::size_t i = 0; i < steps; ++i) {
        if (seconds[i] == 0) continue;
        block.step_seconds[i] = time.step_seconds[i].median * seconds[i] / pilot.whole[i];
      }
      block.seconds = sum_of(block.step_seconds);
    }
    return time;
  };
}

Pending<std::vector<Scaling>> scale_threads(Experiment& experiment) {
  const Frame& frame = experiment.frame;
  std::vector<const Trial*> trials;
  for (int threads = 1; threads < 2 * frame.options.threads; threads *= 2) {
    trials.push_back(&experiment.same_picture(
        on_threads(frame.options, std::min(threads, frame.options.threads))));
  }
  return [trials, rays = frame.rays.total()] {
    std::vector<Scaling> results;
    for (const Trial* trial : trials) {
      results.push_back({trial->options.threads, spread_of(trial->seconds).rate_of(rays)});
      if (trial != trials[0]) results.back().gain = gain_of(trials[0]->seconds, trial->seconds);
    }
    return results;
  };
}

}  // namespace raylane::study
