test(
  'raster',
  executable(
    'raster-tests',
    'raster_test.cpp',
    dependencies: [testing, raster],
    override_options: test_options,
  ),
  suite: 'raster',
)
