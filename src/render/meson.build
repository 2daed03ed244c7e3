render_lib = static_library(
  'render',
  'backend.cpp',
  'frame.cpp',
  'painter.cpp',
  'query.cpp',
  'renderer.cpp',
  'world.cpp',
  cpp_args: '-DRAYLANE_VERSION="@0@"'.format(meson.project_version()),
  dependencies: [shade, reference, fmt, tbb],
)
render = declare_dependency(link_with: render_lib, dependencies: [shade, reference, fmt, tbb])
