#include "study/experiments.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "study/utilisation.hpp"

namespace raylane::study {
namespace {

RenderOptions on_one_thread(RenderOptions options, std::string_view backend, Traversal traversal) {
  options.threads = 1;
  options.backend = backend;
  options.traversal = traversal;
  return options;
}

/// The rungs, not yet timed. Each changes one option of the one before.
std::vector<Rung> plan_ladder(Lab& lab, const Frame& frame, double seconds) {
  std::vector<Rung> rungs;
  RenderOptions options = on_one_thread(frame.options, "reference", Traversal::brute);
  const auto add = [&](std::string key, std::string name) {
    rungs.push_back({std::move(key), std::move(name), options, 0, {}});
  };

  // Brute force makes the same tests for every ray, so a small picture is a fair sample. Each of
  // the two is as large as time allows, since the kernels have a fixed cost for each tile.
  options.size = lab.size_within(seconds / 25, options);
  add("aos", "Scalar, arrays of structs");
  options.backend = "scalar";
  options.size = frame.options.size;
  options.size = lab.size_within(seconds / 25, options);
  add("soa", "Structure of arrays");

  // From here on, size decides how alike neighbouring rays are, so all rungs share one.
  options.traversal = Traversal::packets;
  options.size = frame.options.size;
  options.size = lab.size_within(seconds / 4, options);
  add("bvh", "BVH");
  for (const Backend& backend : backends()) {
    if (!backend.available || backend.lanes == 1 || backend.lanes > frame.lanes) continue;
    options.backend = backend.name;
    add(fmt::format("lanes_{}", backend.lanes), fmt::format("{} lanes", backend.lanes));
  }
  options.traversal = Traversal::automatic;
  add("tiles", "Tile culling");
  options.threads = frame.options.threads;
  if (options.threads > 1) add("threads", fmt::format("{} threads", options.threads));
  return rungs;
}

}  // namespace

std::vector<Rung> climb_ladder(Lab& lab, const Frame& frame, double seconds) {
  std::vector<Rung> rungs = plan_ladder(lab, frame, seconds);
  std::vector<Trial> trials(rungs.size());
  std::ranges::transform(rungs, trials.begin(), [](const Rung& r) { return Trial{r.options}; });
  lab.repeat(trials, seconds);

  Trial expected{frame.options};
  for (std::size_t i = 0; i < rungs.size(); ++i) {
    expected.options.size = rungs[i].options.size;
    if (expected.picture.size != expected.options.size) lab.run(expected);
    rungs[i].runs = int(trials[i].seconds.size());
    rungs[i].rays_per_second = trials[i].rays_per_second();
    rungs[i].differing_pixels = differing_share(trials[i].picture, expected.picture);
  }
  return rungs;
}

std::vector<Coherence> compare_traversals(Lab& lab, const Frame& frame, double seconds) {
  // One occlusion ray a hit, and no mirrors: the secondary rays are then random bounces alone.
  RenderOptions options = on_one_thread(frame.options, frame.options.backend, Traversal::packets);
  options.samples = options.ao_rays = 1;
  options.mirror_depth = 0;
  const Size largest = lab.size_within(seconds / 10, options);

  std::vector<Trial> trials;
  for (int times = 3; times >= 0; --times) {
    options.size = halved(largest, times);
    if (!trials.empty() && trials.back().options.size == options.size) continue;
    for (const Traversal traversal : {Traversal::tiles, Traversal::packets, Traversal::streams,
                                      Traversal::single, Traversal::automatic}) {
      options.traversal = traversal;
      trials.push_back({options});
    }
  }
  lab.repeat(trials, seconds, true);

  std::vector<Coherence> results;
  for (Trial& trial : trials) {
    Measurement counted;
    trial.options.threads = frame.options.threads;
    lab.run(trial, &counted);
    const Traversal traversal = trial.options.traversal;
    for (const auto& [kind, step] : {std::pair{RayKind::primary, Step::primary},
                                     {RayKind::shadow, Step::shadow},
                                     {RayKind::secondary, Step::secondary}}) {
      const double rays = rays_of(trial.rays, std::size_t(kind));
      const Spread time = trial.step_seconds(step);
      // Bounces have no common origin, so they cannot go as tiles.
      if (rays == 0 || (kind == RayKind::secondary && traversal == Traversal::tiles)) continue;
      results.push_back({kind, traversal, trial.options.size,
                         Spread{rays / time.median, rays / time.high, rays / time.low},
                         utilisation(counted.counters, kind)});
    }
  }
  return results;
}

FrameTime time_steps(Lab& lab, const Frame& frame, double seconds) {
  Trial trial{frame.options};
  trial.options.threads = 1;
  trial.options.size = lab.size_within(seconds / 3, trial.options);
  lab.repeat({&trial, 1}, seconds, true);

  FrameTime time{trial.options.size, {}, trial.timings.front()};
  for (std::size_t i = 0; i < steps; ++i) time.step_seconds[i] = trial.step_seconds(Step(i));
  std::vector<double> runs(trial.timings.size());
  for (std::size_t block = 0; block < time.blocks.blocks.size(); ++block) {
    std::ranges::transform(trial.timings, runs.begin(),
                           [&](const Measurement& run) { return run.blocks[block].seconds; });
    time.blocks.blocks[block].seconds = spread_of(runs).median;
  }
  return time;
}

std::vector<Scaling> scale_threads(Lab& lab, const Frame& frame, Size size, double seconds) {
  std::vector<Trial> trials;
  RenderOptions options = frame.options;
  options.size = size;
  for (int threads = 1; threads < 2 * frame.options.threads; threads *= 2) {
    options.threads = std::min(threads, frame.options.threads);
    trials.push_back({options});
  }
  lab.repeat(trials, seconds);

  std::vector<Scaling> results(trials.size());
  std::ranges::transform(trials, results.begin(), [](const Trial& trial) {
    return Scaling{trial.options.threads, trial.rays_per_second()};
  });
  return results;
}

}  // namespace raylane::study
