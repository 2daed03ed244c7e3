/// The surroundings that tracing runs in: threads, and the floating-point mode.
#pragma once

#include <algorithm>
#include <cfenv>
#ifdef __x86_64__
#include <xmmintrin.h>
#endif

#include <tbb/global_control.h>
#include <tbb/task_arena.h>

namespace raylane {

/// Sets the default mode for its lifetime: rounding to nearest, and no traps, since idle lanes
/// divide by zero freely. Then it puts back the caller's mode and flags.
class DefaultFloatMode {
 public:
#ifdef __x86_64__
  // One register holds it all. <cfenv> would also save the x87 unit, which takes as long as a ray.
  DefaultFloatMode() : saved_(_mm_getcsr()) {
    if ((saved_ & ~_MM_EXCEPT_MASK) != _MM_MASK_MASK) _mm_setcsr(_MM_MASK_MASK);
  }
  ~DefaultFloatMode() { _mm_setcsr(saved_); }
#else
  DefaultFloatMode() {
    std::fegetenv(&saved_);
    std::fesetenv(FE_DFL_ENV);
  }
  ~DefaultFloatMode() { std::fesetenv(&saved_); }
#endif
  DefaultFloatMode(const DefaultFloatMode&) = delete;
  DefaultFloatMode& operator=(const DefaultFloatMode&) = delete;

 private:
#ifdef __x86_64__
  unsigned saved_;
#else
  std::fenv_t saved_{};
#endif
};

/// The threads that a request for `wanted` gets: 0 is all, and so is more than oneTBB will start.
inline int thread_count(int wanted) {
  const int most =
      int(tbb::global_control::active_value(tbb::global_control::max_allowed_parallelism));
  return wanted > 0 ? std::min(wanted, most) : most;
}

/// Runs `work` where oneTBB's algorithms use that many threads. They take on the default mode.
template <class Work>
auto with_threads(int wanted, const Work& work) {
  const DefaultFloatMode mode;
  return tbb::task_arena(thread_count(wanted)).execute(work);
}

}  // namespace raylane
