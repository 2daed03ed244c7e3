tracer_fixtures = declare_dependency(
  link_with: static_library('tracer-fixtures', 'fixtures.cpp', dependencies: [testing, render]),
  dependencies: [testing, render],
)

tracer_tests = executable(
  'tracer-tests',
  'appearance.cpp',
  'bvh.cpp',
  'coincident.cpp',
  'counters.cpp',
  'exact_hits.cpp',
  'frames.cpp',
  'glass.cpp',
  'instances.cpp',
  'joined_meshes.cpp',
  'kernels.cpp',
  'paths.cpp',
  'reference.cpp',
  'shadows.cpp',
  'sky.cpp',
  'spots_and_roll.cpp',
  'tuning.cpp',
  link_whole: static_library(
    'scattering-tests',
    'scattering.cpp',
    all_shapes,
    cpp_args: ['-DRAYLANE_ISA=tested', '-DRAYLANE_LANES=1', kernel_flags],
    dependencies: [tracer_fixtures, xsimd],
    override_options: test_options,
  ),
  dependencies: [tracer_fixtures, study],
  override_options: test_options,
)
test('tracer', tracer_tests, args: '~[threads]', suite: 'tracer', timeout: 1800)
test('tracer threads', tracer_tests, args: '[threads]', suite: ['tracer', 'threads'], timeout: 1800)

scene_tests = executable(
  'scene-tests',
  'scenes.cpp',
  dependencies: [tracer_fixtures, io],
  override_options: test_options,
)
test('scenes', scene_tests, suite: 'tracer', timeout: 1800)

# Sanitizers have their own operator new, and keep functions from being inlined.
if get_option('b_sanitize') == 'none'
  allocation_tests = executable(
    'allocation-tests',
    'allocation.cpp',
    dependencies: tracer_fixtures,
    override_options: test_options,
  )
  test('allocation', allocation_tests, suite: 'tracer')
  test('wide symbols', find_program('wide_symbols.sh'), args: [find_program('nm').full_path(), kernel_sets], suite: 'tracer')
endif
