/// Reading meets NaN and infinity on purpose, and the caller may have made those trap.
#pragma once

#include <cfenv>

namespace raylane {

/// While it lives, nothing traps. Afterwards the caller's traps and flags are as they were.
class QuietFloats {
 public:
  QuietFloats() { std::feholdexcept(&callers_); }
  QuietFloats(const QuietFloats&) = delete;
  ~QuietFloats() { std::fesetenv(&callers_); }

 private:
  std::fenv_t callers_{};
};

}  // namespace raylane
