# All but the window and its text is free of SDL, so it is tested without a display.
viewer_model_lib = static_library(
  'viewer-model',
  'canvas.cpp',
  'controls.cpp',
  'document.cpp',
  'guides.cpp',
  'item.cpp',
  'keys.cpp',
  'navigation.cpp',
  'session.cpp',
  'tracer.cpp',
  dependencies: [fmt, io, raster, render, study, tbb],
  build_by_default: false,
)
viewer_model = declare_dependency(
  link_with: viewer_model_lib,
  dependencies: [fmt, io, raster, render, study, dependency('threads')],
)

viewer = dependency('', required: false)
window_libraries = []
foreach name : ['sdl2', 'SDL2_ttf', 'fontconfig']
  window_libraries += dependency(name, include_type: 'system', required: get_option('viewer'))
  if not window_libraries[-1].found()
    subdir_done()
  endif
endforeach

viewer_lib = static_library(
  'viewer',
  'font.cpp',
  'overlay.cpp',
  'viewer.cpp',
  'window.cpp',
  dependencies: [viewer_model, window_libraries],
)
viewer = declare_dependency(link_with: viewer_lib, dependencies: viewer_model)
