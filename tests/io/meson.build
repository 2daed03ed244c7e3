test(
  'io',
  executable(
    'test-io',
    'assets.cpp',
    'diagnostics.cpp',
    'limits.cpp',
    'modes.cpp',
    'output.cpp',
    'writer.cpp',
    dependencies: [testing, io, dependency('libpng', include_type: 'system')],
    override_options: test_options,
  ),
  timeout: 300,
)
