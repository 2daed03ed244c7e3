system_limits = declare_dependency(
  link_with: static_library(
    'system',
    'cgroup.cpp',
    'memory.cpp',
    'threads.cpp',
    dependencies: [core, fmt, tbb],
  ),
  dependencies: [core, fmt, tbb, dependency('threads')],
)
