project(
  'raylane',
  'cpp',
  version: '1.0.0',
  license: 'MIT',
  meson_version: '>=1.0.0',
  default_options: ['cpp_std=c++20', 'buildtype=release', 'warning_level=2'],
)

cpp = meson.get_compiler('cpp')
# The stages are position-independent, for the shared library. That must not cost them inlining.
add_project_arguments(cpp.get_supported_arguments('-fno-semantic-interposition'), language: 'cpp')
includes = include_directories('include', 'src')

fmt = dependency('fmt', include_type: 'system')
tbb = dependency('tbb', include_type: 'system')
json = dependency('nlohmann_json', include_type: 'system')

subdir('src')
subdir('bench')
subdir('tests')
