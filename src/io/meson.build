fs = import('fs')
rgb_txt = '/usr/share/X11/rgb.txt'
assert(fs.is_file(rgb_txt), 'XPM colour names need ' + rgb_txt + ', which Debian has in x11-common')
configure_file(
  input: 'x11_colours.hpp.in',
  output: 'x11_colours.hpp',
  configuration: {'TABLE': fs.read(rgb_txt)},
)

io_lib = static_library(
  'io',
  'assets.cpp',
  'atomic_file.cpp',
  'elements.cpp',
  'hints.cpp',
  'input_file.cpp',
  'line_reader.cpp',
  'obj.cpp',
  'png.cpp',
  'polygon.cpp',
  'reader.cpp',
  'report.cpp',
  'rewrite.cpp',
  'text.cpp',
  'writer.cpp',
  'xpm.cpp',
  # Its pkg-config file leaves out the definition that its header needs.
  cpp_args: '-DTINYOBJLOADER_USE_DOUBLE',
  dependencies: [
    core,
    fmt,
    dependency('libpng', include_type: 'system'),
    dependency('tinyobjloader_double', include_type: 'system'),
    dependency('xpm', include_type: 'system'),
  ],
)
io = declare_dependency(link_with: io_lib, dependencies: core)
