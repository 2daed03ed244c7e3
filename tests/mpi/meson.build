if not mpi.found()
  subdir_done()
endif

test(
  'mpi scene bytes',
  executable(
    'scene-bytes-tests',
    'scene_bytes_test.cpp',
    link_with: scene_bytes_lib,
    dependencies: [testing, io],
    override_options: test_options,
  ),
  suite: 'mpi',
)

test(
  'mpi ranks',
  python,
  args: files('ranks_test.py'),
  env: program_environment,
  depends: [raylane, raylane_mpi],
  suite: 'mpi',
  timeout: 600,
)
