/// A progress bar on standard error.
#pragma once

#include "app/cli/stopwatch.hpp"

namespace raylane::cli {

/// Shows only on a terminal, and only once the work has taken a noticeable time.
class ProgressBar {
 public:
  ProgressBar();
  ProgressBar(const ProgressBar&) = delete;
  ~ProgressBar() { wipe(); }

  /// `share` is from 0 to 1.
  void operator()(double share);

  /// Clears the line, for whatever is printed next.
  void wipe();

 private:
  bool wanted_;
  bool drawn_ = false;
  Stopwatch watch_;
  double next_draw_ = 0.3;
};

}  // namespace raylane::cli
