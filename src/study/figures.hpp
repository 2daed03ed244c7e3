/// What a study finds, as plain values. docs/study.md says what each means.
#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "study/bvh_shape.hpp"
#include "study/hardware.hpp"
#include "study/heat_map.hpp"
#include "study/lab.hpp"
#include "study/measurement.hpp"
#include "study/sight.hpp"

namespace raylane::study {

/// A key of the JSON, and the words for it in a sentence.
struct Name {
  std::string_view key, words;
};

// In the order of their enumerations.
inline constexpr std::array<std::string_view, ray_kinds> kind_names{"primary", "shadow",
                                                                    "secondary"};
inline constexpr std::array<std::string_view, 6> traversal_names{"automatic", "tiles",  "packets",
                                                                 "streams",   "single", "brute"};
inline constexpr std::array<Name, stages> stage_names{{{"generate", "generation"},
                                                       {"cull", "culling"},
                                                       {"box", "box tests"},
                                                       {"primitive", "primitive tests"},
                                                       {"shade", "shading"}}};
inline constexpr std::array<Name, steps> step_names{{{"generate", "making camera rays"},
                                                     {"primary", "tracing primary rays"},
                                                     {"surface", "finding normals and colours"},
                                                     {"shadow", "tracing shadow rays"},
                                                     {"light", "lighting"},
                                                     {"secondary", "tracing secondary rays"},
                                                     {"store", "storing pixels"}}};

inline std::uint64_t rays_of(const RayCounts& rays, std::size_t kind) {
  return std::array{rays.primary, rays.shadow, rays.secondary}[kind];
}

/// The kind of ray that a step traces, if it is one that does.
inline std::optional<RayKind> kind_traced_in(Step step) {
  const auto* found = std::ranges::find(tracing_steps, step);
  if (found == tracing_steps.end()) return std::nullopt;
  return RayKind(found - tracing_steps.begin());
}

/// The studied frame, counted.
struct Frame {
  RenderOptions options;  ///< With the back end and the threads that were really used.
  int lanes = 1;
  RayCounts rays{};
  Counters counters{};
  Bounces bounces{};
  std::vector<KeptRay> sample{};  ///< Of its rays, in a random order. Never empty.
  Picture picture{};
};

struct Rung {
  std::string key, name;
  std::string change;  ///< The one thing that differs from the rung before.
  RenderOptions options;
  int runs = 0;
  Spread rays_per_second{};
  std::optional<Gain> gain{};  ///< Over the rung before.

  bool by_rays = false;  ///< Whether it traced a sample of the rays, and not blocks of pixels.
  Agreement agreement{};
  double picture_share = 1, primitive_share = 1;  ///< What its runs covered between them.

  /// Rounding may move a pixel in a thousand, and one ray of any sample. It can send a path another
  /// way altogether, and does so more often with each bounce.
  [[nodiscard]] double tolerance() const {
    return options.shading == Shading::path && !by_rays ? 0.02 : 0.001;
  }
  [[nodiscard]] bool agrees() const {
    return agreement.differing <= 1 || agreement.share() <= tolerance();
  }
};

/// One traversal's speed on one kind of ray at one size.
struct Coherence {
  RayKind kind;
  Traversal traversal;
  Size size;
  Spread rays_per_second;
  std::optional<double> utilisation;
  Gain behind_best{};  ///< The fastest forced traversal's speed over this one's.
};

/// On one thread. The steps' medians add up to the frame's.
struct FrameTime {
  Spread seconds;
  std::array<Spread, steps> step_seconds;
  Measurement blocks;  ///< The pilot's, scaled to add up to the steps.
  double waiting = 0;  ///< The share of the wall clock for which the thread had no processor.

  [[nodiscard]] double share(Step step) const {
    return step_seconds[std::size_t(step)].median / seconds.median;
  }
};

struct Scaling {
  int threads = 1;
  Spread rays_per_second;
  Gain gain{};  ///< Over one thread.
};

/// An option that was tried on the studied frame, on one thread.
struct Change {
  enum class Effect { none, look, size };  ///< On the picture.

  std::string option;  ///< As it is typed, or words for one that is left out.
  Effect effect = Effect::none;
  Gain gain{};
  std::vector<Step> shortened{};  ///< Clearly, and by a tenth or more.
};

/// One of the steps that take most of the frame.
struct Hotspot {
  struct Blamed {
    std::size_t thing;
    double share;  ///< Of the step.
  };

  Step step;
  Region place{};  ///< The costliest window of a third of the picture's width and height.
  double place_share = 0;
  std::vector<Blamed> blamed{};
  std::optional<std::size_t> change{};  ///< The one to try, if any helps.
};

/// The frame if each ray met only the primitive that it hits.
struct Floor {
  double hits = 0;   ///< Rays that hit something, estimated from the sample.
  double tests = 0;  ///< Of boxes and primitives, and for culling, that the frame made.
  double tracing_seconds = 0, seconds = 0;
};

struct PathDepth {
  std::uint64_t rays = 0, shadow_rays = 0;
  double trace_seconds = 0, shade_seconds = 0;
  std::optional<double> tracing_use{}, shading_use{}, uncompacted_use{};
};

struct Paths {
  std::vector<PathDepth> depths;
  Gain compaction, sorting;
};

struct Map {
  /// For one kind of ray, or all.
  struct Layer {
    std::optional<RayKind> kind;
    double mean, peak, top;
    Grid cells;  ///< As coarse as the page shows it.
  };

  Heat heat;
  std::vector<Layer> layers;  ///< The first is for all rays.
};

struct Figures {
  std::string scene_name;
  std::size_t objects = 0, lights = 0;
  std::int64_t placed_primitives = 0;  ///< With each instance's.
  double build_seconds = 0;
  BvhShape bvh;
  Frame frame;
  Sight sight{{}, {}, Grid({}, 1)};
  std::vector<Map> maps;
  std::vector<Rung> ladder;
  std::vector<Coherence> coherence;  ///< From the smallest size to the studied one.
  FrameTime time;
  std::vector<Scaling> scaling;  ///< From one thread up.
  std::vector<Change> changes;
  std::vector<Hotspot> hotspots;  ///< The costliest first.
  Floor floor;
  std::optional<Paths> paths;
  EventCounts hardware;  ///< Of `hardware_events`, for each ray.
};

}  // namespace raylane::study
