# These see only the public headers and the shared library, as a user's program does.
api_tests = executable(
  'api-tests',
  'api_test.cpp',
  dependencies: [testing, raylane_dep, dependency('threads')],
  override_options: test_options,
)
test('library api', api_tests, suite: ['library', 'threads'], timeout: 120)

example = executable(
  'readme-example',
  custom_target(
    input: meson.project_source_root() / 'README.md',
    output: 'example.cpp',
    command: [find_program('readme_example.sh'), '@INPUT@'],
    capture: true,
  ),
  dependencies: raylane_dep,
)

test(
  'library promises',
  python,
  args: files('promises_test.py'),
  env: program_environment + {'EXAMPLE': example.full_path(), 'LIBRARY': libraylane.full_path()},
  depends: [raylane, example],
  suite: 'library',
  timeout: 120,
)
test('library layers', python, args: files('layers_test.py'), suite: 'library')
