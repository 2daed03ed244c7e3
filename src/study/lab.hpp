/// Runs frames for the experiments: sizes them to a time allowance, repeats them and times them.
#pragma once

#include <functional>
#include <span>
#include <vector>

#include "core/counters.hpp"
#include "raylane/renderer.hpp"
#include "render/world.hpp"

namespace raylane::study {

/// Of repeated measurements.
struct Spread {
  double median = 0, low = 0, high = 0;
};

/// `values` is not empty.
Spread spread_of(std::vector<double> values);

struct Picture {
  Size size;
  std::vector<Pixel> pixels;
};

/// The share of pixels that differ by more than 2 in a channel. The pictures have one size.
double differing_share(const Picture& a, const Picture& b);

/// `size` halved `times` times, but at least one pixel.
Size halved(Size size, int times);

/// One way of rendering, and what its repeated runs gave.
struct Trial {
  RenderOptions options;
  RayCounts rays{};
  Picture picture{};
  std::vector<double> seconds{};       ///< One for each run.
  std::vector<Measurement> timings{};  ///< One for each run, if its steps were timed.

  [[nodiscard]] Spread rays_per_second() const;
  [[nodiscard]] Spread step_seconds(Step step) const;
};

/// Thrown by the lab when a frame is refused or cancelled.
struct Halt {
  RenderResult result;
};

class Lab {
 public:
  Lab(const World& world, std::function<void(double)> progress)
      : world_(world), progress_(std::move(progress)) {}

  /// The work that follows is this share of the whole study, for progress.
  void begin(double share);

  /// Has the renderer judge the options before memory is set aside for a picture of their size.
  RenderResult try_one_pixel(RenderOptions options);

  /// Renders one frame into `trial`.
  RenderResult run(Trial& trial, Measurement* measurement = nullptr);

  /// As `run`, for a frame that is all the present work and may be long.
  void run_with_progress(Trial& trial, Measurement* measurement = nullptr);

  /// Halves the frame's size as often as it takes for a run to last at most about `seconds`.
  Size size_within(double seconds, const RenderOptions& options);

  /// Runs the trials in turn, so that the machine's drift falls on all alike: at least 3 times,
  /// and up to 15 while `seconds` last.
  void repeat(std::span<Trial> trials, double seconds, bool time_steps = false);

 private:
  void report(double share_of_work);

  const World& world_;
  std::function<void(double)> progress_;
  double from_ = 0, to_ = 0;
};

}  // namespace raylane::study
