catch2 = dependency(
  'Catch2',
  method: 'cmake',
  modules: ['Catch2::Catch2WithMain'],
  include_type: 'system',
  required: get_option('tests'),
)
if not catch2.found()
  subdir_done()
endif

testing = declare_dependency(
  dependencies: catch2,
  include_directories: include_directories('.'),
  compile_args: '-DRAYLANE_SOURCE_DIR="@0@"'.format(meson.project_source_root()),
)
# Catch2's macros take far longer to optimise than to run, and its header longer to compile than
# most files of tests. So the files of one program are compiled as one, and cannot reuse a name.
test_options = ['optimization=0', 'unity=on']

# For the tests in Python that run the program: see support/program.py.
python = find_program('python3')
program_environment = {
  'RAYLANE': raylane.full_path(),
  'SANITIZER': get_option('b_sanitize'),
  'PYTHONPATH': meson.current_source_dir() / 'support',
}

subdir('io')
subdir('fuzz')
subdir('tracer')
subdir('raster')
subdir('viewer')
subdir('cli')
subdir('system')
subdir('study')
subdir('bench')
subdir('library')
subdir('mpi')
subdir('python')

# The programs of the suite `threads`, which is all that is built for ThreadSanitizer.
alias_target('thread-tests', api_tests, hand_over_tests, tracer_tests)
