flat_lib = static_library(
  'flat',
  'binary_tree.cpp',
  'bvh_shape.cpp',
  'geometry.cpp',
  'lighting.cpp',
  'local_frame.cpp',
  'materials.cpp',
  'staging.cpp',
  dependencies: [core, tbb],
)
flat = declare_dependency(link_with: flat_lib, dependencies: [core, tbb])
