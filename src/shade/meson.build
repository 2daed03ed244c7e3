shade_sets = []
foreach name, flags : flags_of_set
  shade_sets += static_library(
    'shade-' + name,
    'paths.cpp',
    'sample.cpp',
    all_shapes,
    cpp_args: flags,
    dependencies: [geometry, xsimd],
    override_options: kernel_level,
  )
endforeach
kernel_sets += shade_sets

shade_lib = static_library(
  'shade',
  'backend.cpp',
  'back_faces.cpp',
  'glass_bodies.cpp',
  'lighting.cpp',
  'materials.cpp',
  cpp_args: built_sets,
  link_whole: shade_sets,
  dependencies: trace,
)
shade = declare_dependency(link_with: shade_lib, dependencies: trace)
