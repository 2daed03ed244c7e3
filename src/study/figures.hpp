/// What a study finds, as plain values. docs/study.md says what each means.
#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/counters.hpp"
#include "study/bvh_shape.hpp"
#include "study/heat_map.hpp"
#include "study/lab.hpp"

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

/// The studied frame, counted.
struct Frame {
  RenderOptions options;  ///< With the back end and the threads that were really used.
  int lanes = 1;
  RayCounts rays;
  Counters counters{};
};

struct Rung {
  std::string key, name;
  RenderOptions options;
  int runs = 0;
  Spread rays_per_second;
  double differing_pixels = 0;  ///< The share that differs from the studied back end's picture.

  [[nodiscard]] bool agrees() const { return differing_pixels <= 0.001; }
};

/// One traversal's speed on one kind of ray at one size.
struct Coherence {
  RayKind kind;
  Traversal traversal;
  Size size;
  Spread rays_per_second;
  std::optional<double> utilisation;
};

struct FrameTime {
  Size size;
  std::array<Spread, steps> step_seconds;
  Measurement blocks;  ///< Each block's median time.

  [[nodiscard]] double share(Step step) const {
    double all = 0;
    for (const Spread& seconds : step_seconds) all += seconds.median;
    return step_seconds[std::size_t(step)].median / all;
  }
};

struct Scaling {
  int threads = 1;
  Spread rays_per_second;
};

struct Map {
  Heat heat;
  Size size;
  HeatMap map;
  double mean, peak;
};

struct Figures {
  std::string scene_name;
  std::size_t objects = 0, lights = 0;
  double build_seconds = 0;
  BvhShape bvh;
  Frame frame;
  Picture picture;
  std::vector<Map> maps;
  std::vector<Rung> ladder;
  std::vector<Coherence> coherence;  ///< From the smallest size to the largest.
  FrameTime time;
  std::vector<Scaling> scaling;  ///< From one thread up, at the size of `time`.
};

}  // namespace raylane::study
