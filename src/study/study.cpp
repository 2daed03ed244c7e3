#include "study/study.hpp"

#include <chrono>

#include "study/experiments.hpp"
#include "study/findings.hpp"
#include "study/html.hpp"
#include "study/json.hpp"

namespace raylane::study {
namespace {

Map map_of(const Measurement& measurement, Size size, const Heat& heat) {
  const Grid grid = heat_grid(measurement, size, heat);
  return {heat, size, heat_map(measurement, size, heat), grid.mean(),
          std::ranges::max(grid.values)};
}

/// Renders the frame as asked for, at its whole size, with the counting probe on.
void count_frame(Lab& lab, RenderOptions options, Figures& figures) {
  options.region.reset();
  options.aov = Aov::colour;
  options.progress = nullptr;
  const RenderResult chosen = lab.try_one_pixel(options);
  options.backend = chosen.backend.name;
  options.threads = chosen.threads;

  Trial trial{options};
  Measurement counted;
  lab.run_with_progress(trial, &counted);
  figures.frame = {options, chosen.backend.lanes, trial.rays, counted.counters};
  figures.picture = std::move(trial.picture);
  for (const Heat& heat : heats) {
    if (heat.mode() != Measurement::Mode::count) continue;
    figures.maps.push_back(map_of(counted, options.size, heat));
  }
}

void experiment(Lab& lab, const Settings& settings, Figures& figures) {
  // Each experiment gets a share of the progress bar and that share of the time.
  const auto allow = [&](double share) {
    lab.begin(share);
    return share * settings.seconds;
  };
  lab.begin(0.05);
  count_frame(lab, settings.frame, figures);
  const Frame& frame = figures.frame;
  figures.ladder = climb_ladder(lab, frame, allow(0.45));
  figures.coherence = compare_traversals(lab, frame, allow(0.3));
  const FrameTime& time = figures.time = time_steps(lab, frame, allow(0.1));
  figures.maps.push_back(map_of(time.blocks, time.size, heats.back()));
  figures.scaling = scale_threads(lab, frame, time.size, allow(0.1));
}

}  // namespace

Report run(Scene scene, const Settings& settings) {
  Report report;
  if (settings.frame.backend == "reference") {
    report.error = "The reference back end has no lanes to study; it is the ladder's first rung";
    return report;
  }

  Figures figures;
  figures.scene_name = settings.scene_name;
  figures.objects = scene.objects.size();
  figures.lights = scene.lights.size();
  using Clock = std::chrono::steady_clock;
  const Clock::time_point start = Clock::now();
  const World world(std::move(scene), settings.frame.threads);
  figures.build_seconds = std::chrono::duration<double>(Clock::now() - start).count();
  figures.bvh = shape_of(*world.picture().assembly->flat);
  report.warnings = world.picture().warnings;

  try {
    Lab lab(world, settings.frame.progress);
    experiment(lab, settings, figures);
  } catch (const Halt& halt) {
    report.error = halt.result.error;
    report.cancelled = halt.result.cancelled;
    return report;
  }
  report.findings = findings(figures);
  report.json = to_json(figures);
  report.html = to_html(figures, report.json);
  return report;
}

}  // namespace raylane::study
