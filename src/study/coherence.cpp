#include "study/coherence.hpp"

#include "study/utilisation.hpp"

namespace raylane::study {
namespace {

/// The traversals at one size. They paint the same blocks in a round.
struct Contest {
  Pilot pilot;
  std::vector<Trial> trials{};
};

void judge(Lab& lab, const Contest& contest, std::vector<Coherence>& results) {
  std::vector<Counters> counters;
  for (const Trial& trial : contest.trials) {
    Measurement counted{Measurement::Mode::count, contest.pilot.sample(0, trial.parts)};
    lab.paint(trial.options, &counted);
    counters.push_back(counted.counters);
  }
  for (std::size_t kind = 0; kind < ray_kinds; ++kind) {
    const double rays = rays_of(contest.pilot.rays, kind);
    const auto seconds = [&](const Trial& trial) -> const std::vector<double>& {
      return trial.step_seconds[std::size_t(tracing_steps[kind])];
    };
    std::vector<const Trial*> entrants;
    for (const Trial& trial : contest.trials) {
      // Bounces have no common origin, so they cannot go as tiles.
      if (RayKind(kind) == RayKind::secondary && trial.options.traversal == Traversal::tiles)
        continue;
      entrants.push_back(&trial);
    }
    // A sample of blocks may hold none of a kind of ray that is rare.
    const auto is_timed = [&](const Trial* t) { return std::ranges::min(seconds(*t)) > 0; };
    if (rays == 0 || !std::ranges::all_of(entrants, is_timed)) continue;

    // The last is the automatic choice.
    const Trial& best = **std::ranges::min_element(
        entrants.begin(), entrants.end() - 1, {},
        [&](const Trial* trial) { return spread_of(seconds(*trial)).median; });
    for (const Trial* trial : entrants) {
      results.push_back({RayKind(kind), trial->options.traversal, contest.pilot.size,
                         spread_of(seconds(*trial)).rate_of(rays),
                         utilisation(counters[trial - contest.trials.data()], RayKind(kind)),
                         trial == &best ? Gain{} : gain_of(seconds(*trial), seconds(best))});
    }
  }
}

}  // namespace

std::vector<Coherence> compare_traversals(Lab& lab, const Frame& frame, double seconds,
                                          double run_seconds) {
  // One occlusion ray a hit, and no mirrors: the secondary rays are then random bounces alone.
  RenderOptions options = frame.options;
  options.shading = Shading::phong;
  options.samples = options.ao_rays = 1;
  options.mirror_depth = 0;

  std::vector<Contest> contests;
  for (int halvings = 3; halvings >= 0; --halvings) {
    options.size = {std::max(1, frame.options.size.width >> halvings),
                    std::max(1, frame.options.size.height >> halvings)};
    if (!contests.empty() && contests.back().pilot.size == options.size) continue;
    options.traversal = Traversal::automatic;
    contests.push_back({lab.pilot(options, 8 * run_seconds)});
  }

  std::vector<Job> jobs;
  options.threads = 1;
  for (Contest& contest : contests) {
    options.size = contest.pilot.size;
    Trial trial = lab.trial(options, contest.pilot, run_seconds);
    for (const Traversal traversal : {Traversal::tiles, Traversal::packets, Traversal::streams,
                                      Traversal::single, Traversal::automatic}) {
      trial.options.traversal = traversal;
      contest.trials.push_back(trial);
    }
    for (Trial& each : contest.trials) jobs.push_back(lab.job(each));
  }
  lab.repeat(jobs, seconds);

  std::vector<Coherence> results;
  for (Contest& contest : contests) {
    for (Trial& trial : contest.trials) trial.centre();
    judge(lab, contest, results);
  }
  return results;
}

}  // namespace raylane::study
