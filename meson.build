project(
  'raylane',
  'cpp',
  version: '1.0.0',
  license: 'MIT',
  meson_version: '>=1.0.0',
  default_options: ['cpp_std=c++20', 'buildtype=release', 'warning_level=2', 'unity_size=100'],
)

fs = import('fs')
cpp = meson.get_compiler('cpp')
# The stages are position-independent, for the shared library. That must not cost them inlining.
add_project_arguments(cpp.get_supported_arguments('-fno-semantic-interposition'), language: 'cpp')
public_includes = include_directories('include')
includes = include_directories('include', 'src')

fmt = dependency('fmt', include_type: 'system')
tbb = dependency('tbb', include_type: 'system')

subdir('src')
# A project that embeds raylane gets the libraries alone, and a wheel the Python module.
if meson.is_subproject() or get_option('wheel')
  subdir_done()
endif

# Declared here so that they land at the top of the build folder.
raylane = executable('raylane', dependencies: raylane_program, install: true)
if mpi.found()
  raylane_mpi = executable('raylane-mpi', dependencies: raylane_mpi_program, install: true)
endif
if has_python
  python_package = custom_target(
    input: [python_native, python_files],
    output: 'python',
    command: ['sh', '-c', 'rm -rf "$0" && install -D -t "$0/raylane" "$@"', '@OUTPUT@', '@INPUT@'],
    build_by_default: true,
  )
endif

subdir('packaging')
subdir('bench')
subdir('tests')
