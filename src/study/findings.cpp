#include "study/findings.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "study/utilisation.hpp"

namespace raylane::study {
namespace {

std::string percent(double share) { return fmt::format("{:.0f}%", 100 * share); }

/// Three significant digits, or every digit of a larger number, as on the page.
std::string figure(double value) {
  return value < 100 ? fmt::format("{:.3g}", value) : fmt::format("{:.0f}", value);
}

std::string times(const Gain& gain) {
  return fmt::format("{} times ({} to {})", figure(gain.factor), figure(gain.low),
                     figure(gain.high));
}

std::string at_size(Size size) { return fmt::format("{}x{}", size.width, size.height); }

std::string conditions(const Figures& f) {
  return fmt::format("At {} on one {} thread", at_size(f.frame.options.size),
                     f.frame.options.backend);
}

double tracing_share(const Figures& f) {
  return f.time.share(Step::primary) + f.time.share(Step::shadow) + f.time.share(Step::secondary);
}

std::string limit(const Figures& f) {
  const double tracing = tracing_share(f);
  return fmt::format(
      "{}, {} limits this scene: the frame takes {} ms, of which finding hits is {} and the work "
      "around it {}.",
      conditions(f), tracing >= 0.5 ? "tracing" : "shading", figure(1e3 * f.time.seconds.median),
      percent(tracing), percent(1 - tracing));
}

std::string costliest(const Figures& f) {
  const Hotspot& spot = f.hotspots.front();
  std::string text =
      fmt::format("{}, the longest step is {}, at {}.", conditions(f),
                  step_names[std::size_t(spot.step)].words, percent(f.time.share(spot.step)));
  const auto object =
      std::ranges::find_if(spot.blamed, [](const auto& b) { return b.thing != Sight::background; });
  if (object != spot.blamed.end()) {
    const Thing& thing = f.sight.things[object->thing];
    text += fmt::format(" {} of that is for {}, which fills {} of the picture.",
                        percent(object->share), thing.name, percent(thing.picture_share));
  }
  if (!spot.change) return text + " No option that was tried clearly shortens it.";
  const Change& change = f.changes[*spot.change];
  if (change.effect != Change::Effect::none)
    text += " No option that keeps the picture clearly shortens it.";
  return text +
         fmt::format(" Try {}: the frame is then {} as fast.", change.option, times(change.gain));
}

std::string floor(const Figures& f) {
  const Floor& floor = f.floor;
  if (floor.hits == 0)
    return fmt::format("At {}, no sampled ray hits anything.", at_size(f.frame.options.size));
  return fmt::format(
      "{}, the frame takes {} times as long as its floor of {} ms. It makes {} tests for each that "
      "finds a ray's hit.",
      conditions(f), figure(f.time.seconds.median / floor.seconds), figure(1e3 * floor.seconds),
      figure(floor.tests / floor.hits));
}

std::string ladder(const Figures& f) {
  const Rung* best = nullptr;
  std::string losses, unclear;
  for (const Rung& rung : f.ladder) {
    if (!rung.gain) continue;
    if (rung.gain->is_gain() && (!best || rung.gain->factor > best->gain->factor)) best = &rung;
    if (rung.gain->is_loss()) {
      losses += fmt::format(" \"{}\" loses {}.", rung.name, percent(1 - rung.gain->factor));
    }
    if (!rung.gain->is_clear())
      unclear += fmt::format("{}\"{}\"", unclear.empty() ? "" : ", ", rung.name);
  }
  return fmt::format(
      "At {}, the ladder's top is {} times as fast as its foot.{}{}{}",
      at_size(f.frame.options.size),
      figure(f.ladder.back().rays_per_second.median / f.ladder.front().rays_per_second.median),
      best ? fmt::format(" The largest gain is \"{}\", {}.", best->name, times(*best->gain)) : "",
      losses, unclear.empty() ? "" : fmt::format(" Too small to tell from noise: {}.", unclear));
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
  const std::string when =
      fmt::format("At {} on {}", at_size(f.frame.options.size), f.frame.options.backend);
  if (all == 0) return when + ", no lane is ever idle.";
  const LaneCount& worst = counters[kind].by_stage[stage];
  return fmt::format(
      "{}, {} of all lanes do needed work. Of the idle ones, {} are in {} for {} rays, where "
      "utilisation is {}.",
      when, percent(*utilisation(counters)), percent(idle(worst) / all), stage_names[stage].words,
      kind_names[kind], percent(*utilisation(worst)));
}

/// Of the forced traversals, such as "as tiles (within noise: packets)". Empty with no such rays.
std::string fastest_ways(const Figures& f, RayKind kind, Size size) {
  std::string best, rivals;
  for (const Coherence& c : f.coherence) {
    if (c.kind != kind || c.size != size || c.traversal == Traversal::automatic) continue;
    const std::string name(c.traversal == Traversal::single
                               ? "single rays"
                               : traversal_names[std::size_t(c.traversal)]);
    if (c.behind_best.factor == 1) {
      best = "as " + name;
    } else if (!c.behind_best.is_gain()) {
      rivals += (rivals.empty() ? "" : ", ") + name;
    }
  }
  return rivals.empty() ? best : fmt::format("{} (within noise: {})", best, rivals);
}

std::string coherence(const Figures& f) {
  const Size size = f.frame.options.size, smallest = f.coherence.front().size;
  std::string text = fmt::format("{}, primary rays go fastest {}", conditions(f),
                                 fastest_ways(f, RayKind::primary, size));
  if (const std::string ways = fastest_ways(f, RayKind::secondary, size); !ways.empty()) {
    text += ", and random bounces " + ways;
  }
  if (smallest == size) return text + ".";
  return text + fmt::format(". At {}, primary rays go fastest {}.", at_size(smallest),
                            fastest_ways(f, RayKind::primary, smallest));
}

std::string paths(const Figures& f) {
  const auto effect = [](const Gain& gain) {
    return gain.is_clear() ? fmt::format("makes it {} as fast", times(gain))
                           : "changes it too little to tell from noise";
  };
  const PathDepth& first = f.paths->depths.front();
  return fmt::format(
      "{}, the camera's rays and their shadows take {} of the frame. Compaction {}, and sorting "
      "then {}.",
      conditions(f), percent((first.trace_seconds + first.shade_seconds) / f.time.seconds.median),
      effect(f.paths->compaction), effect(f.paths->sorting));
}

std::string threads(const Figures& f) {
  const Scaling& most = f.scaling.back();
  return fmt::format("At {}, {} threads are {} as fast as one, which is {} of the ideal.",
                     at_size(f.frame.options.size), most.threads, times(most.gain),
                     percent(most.gain.factor / most.threads));
}

std::string reason_for_tracing(const Figures& f, RayKind kind) {
  const KindCounters& counters = f.frame.counters[std::size_t(kind)];
  const double rays = rays_of(f.frame.rays, std::size_t(kind));
  if (rays == 0) return "There are no such rays: this is the time to find that out.";
  const auto each = [&](Stage stage) {
    return counters.by_stage[std::size_t(stage)].active / rays;
  };
  const double scattered = (counters.by_traversal[std::size_t(Traversal::streams)] +
                            counters.by_traversal[std::size_t(Traversal::single)]) /
                           rays;
  std::string text = fmt::format(
      "Rays a pixel: {}. Each needs {} box tests, {} primitive tests and {} for culling.",
      figure(rays / f.frame.options.size.width / f.frame.options.size.height),
      figure(each(Stage::box)), figure(each(Stage::primitive)), figure(each(Stage::cull)));
  if (scattered > 0.25) {
    text += fmt::format(" {} walk the tree as streams or alone, each with box tests of its own.",
                        percent(std::min(scattered, 1.0)));
    if (kind == RayKind::primary && f.frame.options.traversal == Traversal::automatic) {
      text +=
          " Tiles hand rays on when primitives are only a few pixels wide: a coarser model would "
          "help.";
    }
  }
  if (each(Stage::primitive) > 4 * fan) {
    text +=
        " That is over four full leaves a ray: look in the map of overlap for long, thin or "
        "stacked faces, and split or remove them.";
  }
  if (kind == RayKind::shadow && f.lights > 1 && f.frame.options.shading == Shading::phong) {
    text +=
        fmt::format(" Each of the {} lights sends its own, so fewer lights would help.", f.lights);
  }
  return text;
}

}  // namespace

std::string place_name(const Region& place, Size picture) {
  constexpr std::array<std::array<const char*, 3>, 3> names{
      {{"upper left", "top", "upper right"},
       {"left", "middle", "right"},
       {"lower left", "bottom", "lower right"}}};
  return names[3 * (place.y + place.height / 2) / picture.height]
              [3 * (place.x + place.width / 2) / picture.width];
}

std::string reason_for(const Figures& figures, Step step) {
  if (const auto kind = kind_traced_in(step)) return reason_for_tracing(figures, *kind);
  if (step == Step::light) {
    return figures.frame.options.shading == Shading::path
               ? "Each shadow ray that gets through adds its light to a pixel."
               : fmt::format("Each hit is lit once for each light, and the scene has {}.",
                             figures.lights);
  }
  if (step == Step::surface) {
    return "Each hit needs its normal and material. Textures, patterns and packets whose rays hit "
           "different primitives cost most.";
  }
  return "This grows with the pixels and their samples, and hardly with the scene.";
}

std::vector<std::string> findings(const Figures& figures) {
  std::vector sentences{limit(figures), costliest(figures), floor(figures)};
  if (figures.paths) sentences.push_back(paths(figures));
  sentences.insert(sentences.end(), {ladder(figures), idle_lanes(figures), coherence(figures)});
  if (figures.scaling.size() > 1) sentences.push_back(threads(figures));
  if (figures.time.waiting > 0.05) {
    sentences.push_back(
        fmt::format("The machine was busy: one thread waited for a processor {} of the time. That "
                    "is left out "
                    "of its figures, but those of several threads are too low.",
                    percent(figures.time.waiting)));
  }
  for (const Rung& rung : figures.ladder) {
    if (rung.agrees()) continue;
    sentences.push_back(fmt::format(
        "\"{}\" differs in {:.2f}% of the {} that were compared, past the {:g}% that counts as the "
        "same.",
        rung.name, 100 * rung.agreement.share(), rung.by_rays ? "rays" : "pixels",
        100 * rung.tolerance()));
  }
  return sentences;
}

}  // namespace raylane::study
