test(
  'io',
  executable(
    'test-io',
    'assets.cpp',
    'darkness.cpp',
    'diagnostics.cpp',
    'limits.cpp',
    'modes.cpp',
    'output.cpp',
    'properties.cpp',
    'writer.cpp',
    dependencies: [testing, cli, dependency('libpng', include_type: 'system')],
    override_options: test_options,
  ),
  suite: 'io',
  timeout: 300,
)
