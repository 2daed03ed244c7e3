# A fused multiply-add rounds differently, and scenes must be the same on every platform.
generate_lib = static_library(
  'generate',
  'generate.cpp',
  cpp_args: '-ffp-contract=off',
  dependencies: core,
)
generate = declare_dependency(link_with: generate_lib, dependencies: core)
