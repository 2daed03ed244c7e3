/// Registers benchmarks whose scenes and rays are made only if they are run.
#pragma once

#include <functional>
#include <memory>
#include <string>

namespace raylane::bench {

/// A value that is made on first use, and shared by all copies.
template <class T>
class Lazy {
 public:
  explicit Lazy(std::function<T()> make) : state_(std::make_shared<State>(std::move(make))) {}

  T& operator*() const {
    if (!state_->value) state_->value.reset(new T(state_->make()));  // T need not be movable.
    return *state_->value;
  }
  T* operator->() const { return &**this; }

 private:
  struct State {
    explicit State(std::function<T()> maker) : make(std::move(maker)) {}
    std::function<T()> make;
    std::unique_ptr<T> value;
  };
  std::shared_ptr<State> state_;
};

struct Task {
  std::function<void()> run;  ///< What is timed.
  std::string unit{};         ///< Names the counters UNIT and UNIT_per_second, if not empty.
  double amount = 0;          ///< Units a run.
  std::string label{};
  std::function<void()> reset{};  ///< Before each run, untimed.
  std::size_t bytes = 0;          ///< A counter, if not 0.
  int threads = 0;                ///< Limits oneTBB, and so Embree, if not 0.
};

/// `prepare` is called once, untimed. It checks the result, and throws to fail the benchmark.
void add(const std::string& name, std::function<Task()> prepare);

/// Runs what Google Benchmark's flags choose, and returns the exit status.
int run_benchmarks();

double seconds_of(const std::function<void()>& action);

}  // namespace raylane::bench
