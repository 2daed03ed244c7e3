#include "app/system/threads.hpp"

#include <algorithm>
#include <cmath>
#include <mutex>
#include <vector>

#include <pthread.h>
#include <tbb/global_control.h>

#include "app/system/cgroup.hpp"

namespace raylane::system {
namespace {

using Control = tbb::global_control;

/// Up to `wanted`. The limit may be the user's, a control group's or that of the address space, and
/// other processes count against the first two, so only trying tells. A std::thread would leave a
/// malloc arena behind.
int startable_threads(int wanted) {
  std::mutex gate;
  const auto wait = [](void* mutex) -> void* {
    const std::scoped_lock passed(*static_cast<std::mutex*>(mutex));
    return nullptr;
  };
  std::vector<pthread_t> threads;
  threads.reserve(wanted);
  {
    const std::scoped_lock shut(gate);
    pthread_t thread{};
    while (std::ssize(threads) < wanted && pthread_create(&thread, nullptr, wait, &gate) == 0) {
      threads.push_back(thread);
    }
  }
  for (const pthread_t thread : threads) pthread_join(thread, nullptr);
  return int(threads.size());
}

}  // namespace

int usable_threads() { return int(Control::active_value(Control::max_allowed_parallelism)); }

void limit_threads(int spare) {
  const double all = usable_threads();
  const int wanted = int(std::min(std::ceil(cpu_quota().value_or(all)), all));
  const int workers = std::max(0, startable_threads(wanted - 1 + spare) - spare);
  static const Control limit(Control::max_allowed_parallelism, 1 + workers);
}

}  // namespace raylane::system
