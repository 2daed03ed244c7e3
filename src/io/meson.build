io_lib = static_library(
  'io',
  'atomic_file.cpp',
  'input_file.cpp',
  'png.cpp',
  'report.cpp',
  dependencies: [core, fmt, dependency('libpng', include_type: 'system')],
)
io = declare_dependency(link_with: io_lib, dependencies: core)
