bvh_lib = static_library('bvh', 'binary_tree.cpp', 'tree.cpp', dependencies: [core, tbb])
bvh = declare_dependency(link_with: bvh_lib, dependencies: [core, tbb])
