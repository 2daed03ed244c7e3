# One static library for each stage, each with a dependency object named after its folder.
subdir('core')
subdir('io')
subdir('bvh')
subdir('geometry')
subdir('trace')
subdir('query')
subdir('shade')
subdir('reference')
subdir('render')

# The stages so far are the installed library, which exports only what include/raylane declares.
libraylane = shared_library(
  'raylane',
  link_whole: [io_lib, query_lib, render_lib],
  dependencies: [io, render],
  link_args: '-Wl,--version-script=' + meson.current_source_dir() / 'exports.map',
  link_depends: 'exports.map',
  version: meson.project_version(),
  install: true,
)
raylane_dep = declare_dependency(link_with: libraylane, include_directories: public_includes)
meson.override_dependency('raylane', raylane_dep)
if meson.is_subproject()
  subdir_done()
endif

json = dependency('nlohmann_json', include_type: 'system')
subdir('raster')
subdir('generate')
subdir('study')
subdir('app')
