/// Registers benchmarks whose scenes and rays are made only if they are run.
#pragma once

#include <exception>
#include <functional>
#include <memory>
#include <string>

namespace raylane::bench {

/// A value that is made on first use, and shared by all copies. A failure is kept too.
template <class T>
class Lazy {
 public:
  explicit Lazy(std::function<T()> make) : state_(std::make_shared<State>(std::move(make))) {}

  T& operator*() const {
    if (state_->failure) std::rethrow_exception(state_->failure);
    try {
      if (!state_->value) state_->value.reset(new T(state_->make()));  // T need not be movable.
    } catch (...) {
      state_->failure = std::current_exception();
      throw;
    }
    return *state_->value;
  }
  T* operator->() const { return &**this; }

 private:
  struct State {
    explicit State(std::function<T()> maker) : make(std::move(maker)) {}
    std::function<T()> make;
    std::unique_ptr<T> value;
    std::exception_ptr failure;
  };
  std::shared_ptr<State> state_;
};

struct Task {
  std::function<void()> run;  ///< What is timed.
  std::string unit{};         ///< Names the counters UNIT and UNIT_per_second, if not empty.
  double amount = 0;          ///< Units a run.
  std::string label{};
  std::function<void()> reset{};         ///< Before each run, untimed.
  std::function<std::size_t()> bytes{};  ///< A counter, read after the runs.
  int threads = 0;                       ///< Limits oneTBB, and so Embree, if not 0.
};

/// `prepare` is called once, untimed. It checks the result, and throws to fail the benchmark.
/// `repetitions`, if not 0, overrides the flag, and Google Benchmark adds it to the name.
void add(const std::string& name, std::function<Task()> prepare, int repetitions = 0);

/// Runs what Google Benchmark's flags choose, and returns the exit status.
int run_benchmarks();

double seconds_of(const std::function<void()>& action);

/// The calling thread's processor time, which other programs on the machine disturb less.
double processor_seconds_of(const std::function<void()>& action);

}  // namespace raylane::bench
