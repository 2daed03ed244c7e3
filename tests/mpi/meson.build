test(
  'mpi scene bytes',
  executable(
    'scene-bytes-tests',
    'scene_bytes_test.cpp',
    scene_bytes_source,
    dependencies: [testing, io],
    override_options: test_options,
  ),
  suite: 'mpi',
)

if mpi.found()
  test(
    'mpi ranks',
    python,
    args: files('ranks_test.py'),
    env: program_environment,
    depends: [raylane, raylane_mpi],
    suite: 'mpi',
    timeout: 600,
  )
endif
