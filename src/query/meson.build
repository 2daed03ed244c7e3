query_lib = static_library(
  'query',
  'backend.cpp',
  'batches.cpp',
  'crossings.cpp',
  'lazy_merge.cpp',
  'mesh.cpp',
  'open_layer.cpp',
  'point_order.cpp',
  'points.cpp',
  'scene_world.cpp',
  'work_counter.cpp',
  'world.cpp',
  cpp_args: built_sets,
  dependencies: [trace, tbb],
)
query = declare_dependency(link_with: query_lib, dependencies: [trace, tbb])
