/// The trials of the studied frame. All run in the same rounds, and a way of rendering that several
/// sections need is one trial, so that their figures agree.
#pragma once

#include <deque>

#include "study/figures.hpp"

namespace raylane::study {

class Experiment {
 public:
  /// A run lasts about `run_seconds` at most.
  Experiment(Lab& lab, const Frame& frame, const Pilot& pilot, double run_seconds);

  /// The trial of these options, which draw the studied picture.
  const Trial& same_picture(const RenderOptions& options);
  /// A trial of options that draw another. It paints the same blocks as `base` if it can.
  const Trial& other_picture(const RenderOptions& options);
  void add(Job job) { jobs_.push_back(std::move(job)); }

  void run(double seconds);

  Lab& lab;
  const Frame& frame;
  const Pilot& pilot;
  const double run_seconds;

 private:
  std::deque<Trial> trials_;
  std::deque<Pilot> pilots_;
  std::vector<Job> jobs_;

 public:
  const Trial& base;  ///< The studied frame on one thread.
};

/// Takes a section's figures from its trials, once the experiment has run.
template <class Result>
using Pending = std::function<Result()>;

Pending<FrameTime> time_steps(Experiment& experiment);

/// 1, 2, 4, ... and all of the frame's threads.
Pending<std::vector<Scaling>> scale_threads(Experiment& experiment);

}  // namespace raylane::study
