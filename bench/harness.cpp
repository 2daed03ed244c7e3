#include "harness.hpp"

#include <chrono>
#include <optional>

#include <benchmark/benchmark.h>
#include <fmt/format.h>
#include <tbb/global_control.h>

namespace raylane::bench {
namespace {

bool failed = false;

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
  if (task.bytes != 0) state.counters["bytes"] = task.bytes;
  state.SetLabel(task.label);
}

}  // namespace

void add(const std::string& name, std::function<Task()> prepare) {
  const auto body = [name, task = Lazy<Task>(std::move(prepare))](benchmark::State& state) {
    try {
      measure(state, *task);
    } catch (const std::exception& error) {
      fmt::print(stderr, "raylane-bench: {}: {}\n", name, error.what());
      state.SkipWithError(error.what());
      failed = true;
    }
  };
  benchmark::RegisterBenchmark(name.c_str(), body)->Unit(benchmark::kMillisecond);
}

int run_benchmarks() {
  const std::size_t matched = benchmark::RunSpecifiedBenchmarks();
  benchmark::Shutdown();
  return matched == 0 ? 2 : failed ? 1 : 0;
}

double seconds_of(const std::function<void()>& action) {
  const auto start = std::chrono::steady_clock::now();
  action();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

}  // namespace raylane::bench
