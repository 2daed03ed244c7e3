#include "study/measure/paths.hpp"

#include "study/measure/utilisation.hpp"

namespace raylane::study {
namespace {

/// The counters do not tell depths apart. But paths draw the same numbers whatever their limit, so
/// what one more depth adds to the counters is that depth's own. Glass takes paths deeper than
/// their bounces, so the counting has a limit too.
void count_tracing(Experiment& experiment, std::vector<PathDepth>& depths) {
  constexpr std::size_t deepest = 16;
  RenderOptions options = experiment.frame.options;
  options.samples = std::min(options.samples, 4);  // As many as travel together.
  const int parts = std::max(1, int(experiment.pilot.blocks.size()) / 8);
  Measurement counted{Measurement::Mode::count, experiment.pilot.sample(0, parts)};
  LaneCount before;
  for (std::size_t depth = 0; depth < std::min(depths.size(), deepest); ++depth) {
    options.bounces = std::min(int(depth), experiment.frame.options.bounces);
    counted.greatest_depth = int(depth);
    experiment.lab.paint(options, &counted);
    LaneCount all = tracing_stages(counted.counters[std::size_t(RayKind::primary)]);
    all += tracing_stages(counted.counters[std::size_t(RayKind::secondary)]);
    depths[depth].tracing_use = utilisation(
        LaneCount{all.calls - before.calls, all.active - before.active, all.total - before.total});
    before = all;
  }
}

}  // namespace

Pending<Paths> follow_paths(Experiment& experiment, const FrameTime& time) {
  const auto trial = [&](bool compaction, bool sorting) {
    RenderOptions options = experiment.base.options;
    options.compaction = compaction, options.sorting = sorting;
    return &experiment.same_picture(options);
  };
  // Without compaction nothing is sorted, whatever the option says.
  const Trial *neither = trial(false, experiment.base.options.sorting),
              *compacted = trial(true, false), *sorted = trial(true, true);

  return [=, &experiment, &time] {
    // The bounces divide up the frame's own steps, so that the two charts agree.
    Bounces timed{};
    double tracing = 0, shading = 0, frame_tracing = 0;
    for (std::size_t depth = 0; depth < timed.size(); ++depth) {
      const auto median = [&](double Bounce::*seconds) {
        std::vector<double> runs;
        runs.reserve(experiment.base.bounces.size());
        for (const Bounces& run : experiment.base.bounces) runs.push_back(run[depth].*seconds);
        return timed[depth].*seconds = spread_of(runs).median;
      };
      tracing += median(&Bounce::trace_seconds), shading += median(&Bounce::shade_seconds);
    }
    for (const Step step : tracing_steps)
      frame_tracing += time.step_seconds[std::size_t(step)].median;
    const double frame_shading = time.step_seconds[std::size_t(Step::surface)].median +
                                 time.step_seconds[std::size_t(Step::light)].median;

    Paths paths{{},
                gain_of(neither->seconds, compacted->seconds),
                gain_of(compacted->seconds, sorted->seconds)};
    for (std::size_t depth = 0; depth < timed.size(); ++depth) {
      const Bounce& counted = experiment.frame.bounces[depth];
      if (counted.rays == 0) break;
      LaneCount uncompacted;
      for (const Bounces& run : neither->bounces) uncompacted += run[depth].shading;
      paths.depths.push_back({counted.rays, counted.shadow_rays,
                              frame_tracing * timed[depth].trace_seconds / tracing,
                              frame_shading * timed[depth].shade_seconds / shading, std::nullopt,
                              utilisation(counted.shading), utilisation(uncompacted)});
    }
    count_tracing(experiment, paths.depths);
    return paths;
  };
}

}  // namespace raylane::study
