mpi = dependency('mpi', language: 'cpp', include_type: 'system', required: get_option('mpi'))

scene_bytes_source = files('scene_bytes.cpp')
raylane_mpi_program = declare_dependency(
  sources: [files('main.cpp', 'ranks.cpp', 'tiles.cpp'), scene_bytes_source],
  compile_args: ['-DOMPI_SKIP_MPICXX', '-DMPICH_SKIP_MPICXX'],
  dependencies: [cli, mpi, tbb, dependency('threads')],
)
