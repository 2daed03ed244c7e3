core_lib = static_library(
  'core',
  'extent.cpp',
  'picture.cpp',
  'pieces.cpp',
  'sampling.cpp',
  'validate.cpp',
  include_directories: includes,
)
core = declare_dependency(link_with: core_lib, include_directories: includes)
