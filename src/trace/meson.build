xsimd = dependency('xsimd', include_type: 'system')

# Includes every file of shapes/. Each build lists them anew, but rewrites only a list that differs.
all_shapes = custom_target(
  build_always_stale: true,
  build_by_default: false,
  output: 'all_shapes.hpp',
  command: [
    'sh', '-c',
    'cd "$0" && echo "#pragma once" && for f in trace/shapes/*.hpp; do echo "#include <$f>"; done',
    meson.current_source_dir() / '..',
  ],
  capture: true,
)

# Name, lanes and flags, narrowest first. The compiler may not vectorise the scalar back end, which
# is there to show what lanes are worth.
instruction_sets = [['scalar', 1, ['-fno-tree-vectorize', '-fno-tree-slp-vectorize']]]
if host_machine.cpu_family() == 'x86_64'
  avx2_flags = ['-mavx2', '-mfma', '-mbmi', '-mbmi2']
  # g++ would copy structs of vectors in halves, and a load that spans two fresh stores stalls.
  avx2_flags += cpp.get_supported_arguments('-mmove-max=256', '-mstore-max=256')
  instruction_sets += [
    ['sse42', 4, ['-msse4.2', '-mpopcnt']],
    ['avx2', 8, avx2_flags],
    ['avx512', 16, avx2_flags + ['-mavx512f', '-mavx512cd', '-mavx512dq', '-mavx512vl', '-mavx512bw']],
  ]
elif host_machine.cpu_family() == 'aarch64'
  instruction_sets += [['neon', 4, []]]
endif

kernel_flags = ['-ffp-contract=fast', '-fno-math-errno', '-fno-trapping-math', '-Wno-missing-braces']
# Always optimised: unoptimised, each copy would emit the standard library's inline functions, and
# the linker could keep a wide one for everybody.
kernel_level = get_option('b_sanitize') == 'none' ? ['optimization=3'] : []

kernel_sets = []
flags_of_set = {}
built_sets = []  # A definition for each, for the code that chooses among them.
foreach set : instruction_sets
  if get_option('kernels').replace('.', '') not in ['all', set[0]]
    continue
  endif
  built_sets += '-DRAYLANE_HAS_' + set[0].to_upper()
  flags = ['-DRAYLANE_ISA=' + set[0], '-DRAYLANE_LANES=@0@'.format(set[1]), kernel_flags, set[2]]
  flags_of_set += {set[0]: flags}
  kernel = {'cpp_args': flags, 'dependencies': [geometry, xsimd], 'override_options': kernel_level}
  # The traversals take as long to compile as all the rest, so they are a unit of their own.
  kernel_sets += static_library('traversals-' + set[0], 'bottom_level.cpp', all_shapes, kwargs: kernel)
  kernel_sets += static_library(
    'trace-' + set[0],
    'answer.cpp',
    'lone_ray.cpp',
    'points/closest.cpp',
    'points/winding.cpp',
    'top_level.cpp',
    all_shapes,
    kwargs: kernel,
  )
endforeach
assert(built_sets.length() > 0, 'This processor family has no back end ' + get_option('kernels'))

trace_lib = static_library(
  'trace',
  'crossing_list.cpp',
  'exact_hits.cpp',
  'points/float64_solids.cpp',
  'points/float64_triangles.cpp',
  'portable.cpp',
  'watertight.cpp',
  cpp_args: '-ffp-contract=off',
  link_whole: kernel_sets,
  dependencies: geometry,
)
trace = declare_dependency(link_with: trace_lib, dependencies: geometry)
