study_lib = static_library('study', 'heat_map.cpp', dependencies: core)
study = declare_dependency(link_with: study_lib, dependencies: core)
