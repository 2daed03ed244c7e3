#include "harness.hpp"

#include <chrono>
#include <ctime>
#include <optional>
#include <set>

#include <benchmark/benchmark.h>
#include <fmt/format.h>
#include <tbb/global_control.h>

namespace raylane::bench {
namespace {

std::set<std::string> faults;  // One bad scene fails many benchmarks, and is reported once.

void measure(benchmark::State& state, const Task& task) {
  std::optional<tbb::global_control> limit;
  if (task.threads > 0) limit.emplace(tbb::global_control::max_allowed_parallelism, task.threads);
  double seconds = 0;
  for ([[maybe_unused]] auto iteration : state) {
    if (task.reset) {
      state.PauseTiming();
      task.reset();
      state.ResumeTiming();
    }
    seconds += seconds_of(task.run);
  }
  // Google Benchmark's own rates are by CPU time, unless "/real_time" is added to the name.
  if (!task.unit.empty()) {
    state.counters[task.unit] = task.amount;
    state.counters[task.unit + "_per_second"] = task.amount * state.iterations() / seconds;
  }
  if (task.bytes) state.counters["bytes"] = task.bytes();
  state.SetLabel(task.label);
}

}  // namespace

void add(const std::string& name, std::function<Task()> prepare, int repetitions) {
  const auto body = [name, task = Lazy<Task>(std::move(prepare))](benchmark::State& state) {
    try {
      measure(state, *task);
    } catch (const std::exception& error) {
      if (faults.insert(error.what()).second)
        fmt::print(stderr, "raylane-bench: {}: {}\n", name, error.what());
      state.SkipWithError(error.what());
    }
  };
  auto* added = benchmark::RegisterBenchmark(name.c_str(), body)->Unit(benchmark::kMillisecond);
  if (repetitions > 0) added->Repetitions(repetitions);
}

int run_benchmarks() {
  const std::size_t matched = benchmark::RunSpecifiedBenchmarks();
  benchmark::Shutdown();
  return matched == 0 ? 2 : faults.empty() ? 0 : 1;
}

double seconds_of(const std::function<void()>& action) {
  const auto start = std::chrono::steady_clock::now();
  action();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

double processor_seconds_of(const std::function<void()>& action) {
  const auto now = [] {
    timespec time{};
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
    return time.tv_sec + 1e-9 * time.tv_nsec;
  };
  const double start = now();
  action();
  return now() - start;
}

}  // namespace raylane::bench
