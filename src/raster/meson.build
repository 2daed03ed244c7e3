raster_lib = static_library('raster', 'fill.cpp', 'grid.cpp', dependencies: core)
raster = declare_dependency(link_with: raster_lib, dependencies: core)
