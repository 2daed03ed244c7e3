#include "study/findings.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "study/utilisation.hpp"

namespace raylane::study {
namespace {

std::string percent(double share) { return fmt::format("{:.0f}%", 100 * share); }

std::string times(double ratio) { return fmt::format("{:.{}f} times", ratio, ratio < 10 ? 1 : 0); }

/// Whether every run of `a` beat every run of `b`. A smaller difference may be noise.
bool clearly_above(const Spread& a, const Spread& b) { return a.low > b.high; }

std::string limit(const Figures& f) {
  const auto& seconds = f.time.step_seconds;
  const auto longest = std::ranges::max_element(seconds, {}, &Spread::median) - seconds.begin();
  const double tracing =
      f.time.share(Step::primary) + f.time.share(Step::shadow) + f.time.share(Step::secondary);
  return fmt::format(
      "{} limits this scene: finding hits takes {} of the frame's time, and the work around it "
      "{}. The longest step is {}, at {}.",
      tracing >= 0.5 ? "Tracing" : "Shading", percent(tracing), percent(1 - tracing),
      step_names[longest].words, percent(f.time.share(Step(longest))));
}

std::string ladder(const Figures& f) {
  const auto gain = [&](std::size_t rung, std::size_t over) {
    return f.ladder[rung].rays_per_second.median / f.ladder[over].rays_per_second.median;
  };
  std::size_t best = 1;
  std::string losses;
  for (std::size_t i = 1; i < f.ladder.size(); ++i) {
    if (gain(i, i - 1) > gain(best, best - 1)) best = i;
    if (clearly_above(f.ladder[i - 1].rays_per_second, f.ladder[i].rays_per_second) &&
        gain(i, i - 1) < 0.95) {
      losses +=
          fmt::format(" \"{}\" loses {} here.", f.ladder[i].name, percent(1 - gain(i, i - 1)));
    }
  }
  return fmt::format(
      "The ladder's top is {} as fast as its foot. The largest gain is \"{}\", {}.{}",
      times(gain(f.ladder.size() - 1, 0)), f.ladder[best].name, times(gain(best, best - 1)),
      losses);
}

std::string idle_lanes(const Figures& f) {
  const auto idle = [](const LaneCount& lanes) { return double(lanes.total - lanes.active); };
  const Counters& counters = f.frame.counters;
  std::size_t kind = 0, stage = 0;
  double all = 0;
  for (std::size_t k = 0; k < ray_kinds; ++k) {
    for (std::size_t s = 0; s < stages; ++s) {
      all += idle(counters[k].by_stage[s]);
      if (idle(counters[k].by_stage[s]) > idle(counters[kind].by_stage[stage])) kind = k, stage = s;
    }
  }
  if (all == 0) return "No lane is ever idle.";
  const LaneCount& worst = counters[kind].by_stage[stage];
  return fmt::format(
      "{} of all lanes do needed work. Of the idle ones, {} are in {} for {} rays, where "
      "utilisation is {}.",
      percent(*utilisation(counters)), percent(idle(worst) / all), stage_names[stage].words,
      kind_names[kind], percent(*utilisation(worst)));
}

/// The fastest of the forced traversals at the largest size; null with no such rays.
const Coherence* fastest(const Figures& f, RayKind kind) {
  const Coherence* best = nullptr;
  for (const Coherence& c : f.coherence) {
    if (c.kind != kind || c.traversal == Traversal::automatic) continue;
    if (c.size != f.coherence.back().size) continue;
    if (best == nullptr || c.rays_per_second.median > best->rays_per_second.median) best = &c;
  }
  return best;
}

std::string coherence(const Figures& f) {
  const auto way = [](const Coherence* c) {
    return c->traversal == Traversal::single
               ? "one at a time"
               : fmt::format("as {}", traversal_names[std::size_t(c->traversal)]);
  };
  const Coherence* primary = fastest(f, RayKind::primary);
  const Coherence* bounce = fastest(f, RayKind::secondary);
  if (bounce == nullptr) return fmt::format("Primary rays go fastest {}.", way(primary));
  return fmt::format(
      "Primary rays go fastest {}, and random bounces {}, where one costs {} as much as a "
      "primary ray.",
      way(primary), way(bounce),
      times(primary->rays_per_second.median / bounce->rays_per_second.median));
}

std::string threads(const Figures& f) {
  const Scaling& most = f.scaling.back();
  const double gain = most.rays_per_second.median / f.scaling.front().rays_per_second.median;
  return fmt::format("{} threads are {} as fast as one, which is {} of the ideal.", most.threads,
                     times(gain), percent(gain / most.threads));
}

}  // namespace

std::vector<std::string> findings(const Figures& figures) {
  std::vector sentences{limit(figures), ladder(figures), idle_lanes(figures), coherence(figures)};
  if (figures.scaling.size() > 1) sentences.push_back(threads(figures));
  for (const Rung& rung : figures.ladder) {
    if (rung.agrees()) continue;
    sentences.push_back(fmt::format(
        "The picture of \"{}\" differs in {:.2f}% of its pixels, past the 0.1% that counts as "
        "the same.",
        rung.name, 100 * rung.differing_pixels));
  }
  return sentences;
}

}  // namespace raylane::study
