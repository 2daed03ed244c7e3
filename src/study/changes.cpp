#include "study/changes.hpp"

#include <fmt/format.h>

namespace raylane::study {
namespace {

using Candidate = std::pair<Change, RenderOptions>;

/// An occlusion ray is secondary too, but any hit will do for it.
bool has_reflections(const Frame& frame) {
  return std::ranges::any_of(frame.sample, [](const KeptRay& ray) {
    return ray.kind == RayKind::secondary && !ray.any_hit;
  });
}

std::vector<Candidate> candidates(const Frame& frame, const RenderOptions& now) {
  using enum Change::Effect;
  std::vector<Candidate> all;
  const auto add = [&](Change::Effect effect, std::string option) -> RenderOptions& {
    return all.emplace_back(Change{std::move(option), effect}, now).second;
  };
  const auto halve = [&](std::string_view flag, int RenderOptions::*member, int value) {
    add(look, fmt::format("{} {}", flag, value / 2)).*member = value / 2;
  };

  for (const Traversal way : {Traversal::automatic, Traversal::tiles, Traversal::packets,
                              Traversal::streams, Traversal::single}) {
    if (way == now.traversal) continue;
    const auto name = way == Traversal::automatic ? "auto" : traversal_names[std::size_t(way)];
    add(none, fmt::format("--traversal {}", name)).traversal = way;
  }
  for (const Backend& backend : backends()) {
    if (!backend.available || backend.lanes == 1 || backend.name == now.backend) continue;
    if (2 * backend.lanes < frame.lanes) continue;
    add(none, fmt::format("--backend {}", backend.name)).backend = backend.name;
  }

  if (now.samples > 1) halve("--samples", &RenderOptions::samples, now.samples);
  if (now.shading == Shading::path) {
    add(none, now.compaction ? "--no-compaction" : "without --no-compaction").compaction ^= true;
    if (now.compaction) {
      add(none, now.sorting ? "--no-sorting" : "without --no-sorting").sorting ^= true;
    }
    if (now.bounces > 1) halve("--bounces", &RenderOptions::bounces, now.bounces);
    if (now.bounces > 3) add(look, "--bounces 1").bounces = 1;
  } else {
    if (now.ao_rays > 0) halve("--ao", &RenderOptions::ao_rays, now.ao_rays);
    if (now.ao_rays > 1) add(look, "--ao 0").ao_rays = 0;
    if (has_reflections(frame)) add(look, "--mirror-depth 0").mirror_depth = 0;
    if (now.samples > 1 && now.light_radius != 0.0) add(look, "--light-radius 0").light_radius = 0;
  }
  if (const Size half{now.size.width / 2, now.size.height / 2}; half.width * half.height > 0) {
    add(size, fmt::format("--size {}x{}", half.width, half.height)).size = half;
  }
  return all;
}

bool shortens(const std::vector<double>& before, const std::vector<double>& after) {
  // A step may be missing from a run, and then there is no ratio.
  if (std::ranges::min(before) == 0 || std::ranges::min(after) == 0) {
    return std::ranges::max(after) == 0 && std::ranges::max(before) > 0;
  }
  const Gain gain = gain_of(before, after);
  return gain.is_gain() && gain.factor > 1 / 0.9;
}

}  // namespace

Pending<std::vector<Change>> try_changes(Experiment& experiment) {
  std::vector<std::pair<Change, const Trial*>> tried;
  for (const auto& [change, options] : candidates(experiment.frame, experiment.base.options)) {
    tried.emplace_back(change, change.effect == Change::Effect::none
                                   ? &experiment.same_picture(options)
                                   : &experiment.other_picture(options));
  }
  return [tried, &base = experiment.base] {
    std::vector<Change> changes;
    for (auto [change, trial] : tried) {
      change.gain = gain_of(base.seconds, trial->seconds);
      for (std::size_t i = 0; i < steps; ++i) {
        if (shortens(base.step_seconds[i], trial->step_seconds[i]))
          change.shortened.push_back(Step(i));
      }
      changes.push_back(change);
    }
    return changes;
  };
}

}  // namespace raylane::study
