/// Each function registers some families of benchmarks; docs/benchmarks.md lists their names.
#pragma once

#include "workloads.hpp"

namespace raylane::bench {

/// trace for every back end; traversal for the `featured` one. All must find `expected`.
void add_traces(const Workload& work, const Lazy<Answers>& expected, const std::string& featured);

/// kernel.
void add_kernels();

/// `Renderer`'s constructor, given a copy of the scene that is made untimed.
Task build_task(const Subject& subject, int threads);

/// build and parallel-build.
void add_builds(const Subject& subject);

/// frame for every back end; frame-soft for the `featured` one.
void add_frames(const Subject& subject, const std::string& featured);

/// paths for every back end, and for OSPRay if it is built in.
void add_paths(const Subject& subject);

/// parse and file-to-image.
void add_loading();

/// yardstick: fixed work with none of raylane's code, which shows how the machine drifts.
void add_yardsticks();

}  // namespace raylane::bench
