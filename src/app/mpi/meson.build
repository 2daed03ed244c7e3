mpi = dependency('mpi', language: 'cpp', include_type: 'system', required: get_option('mpi'))
if mpi.found() and not cpp.has_header('cereal/cereal.hpp', required: get_option('mpi'))
  mpi = dependency('', required: false)
endif

scene_bytes_lib = static_library(
  'scene_bytes',
  'scene_bytes.cpp',
  dependencies: core,
  build_by_default: false,
)
raylane_mpi_program = declare_dependency(
  sources: files('main.cpp', 'ranks.cpp', 'tiles.cpp'),
  link_with: scene_bytes_lib,
  compile_args: ['-DOMPI_SKIP_MPICXX', '-DMPICH_SKIP_MPICXX'],
  dependencies: [cli, mpi, tbb, dependency('threads')],
)
