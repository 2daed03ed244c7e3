reference_lib = static_library(
  'reference',
  'pattern.cpp',
  'shapes.cpp',
  'tracer.cpp',
  dependencies: core,
)
reference = declare_dependency(link_with: reference_lib, dependencies: core)
