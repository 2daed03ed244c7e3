if not fs.is_file(get_option('chartjs'))
  error('The study\'s report needs Chart.js 3: install libjs-chart.js, or set -Dchartjs=PATH')
endif

study_flags = ['-std=' + get_option('cpp_std'), '-O' + get_option('optimization')]
if get_option('b_sanitize') != 'none'
  study_flags += '-fsanitize=' + get_option('b_sanitize')
endif
study_flags = [' '.join(study_flags + get_option('cpp_args'))]
foreach set : instruction_sets
  study_flags += set[0] + ': ' + ' '.join(set[2])
endforeach

study_built_in = configure_file(
  input: 'report/built_in.cpp.in',
  output: 'built_in.cpp',
  configuration: {
    'compiler': cpp.get_id() + ' ' + cpp.version(),
    'flags': '; '.join(study_flags),
    'page_html': fs.read('page/page.html'),
    'page_css': fs.read('page/page.css'),
    'page_js': fs.read('page/page.js'),
    'report_js': fs.read('page/report.js'),
    'maps_js': fs.read('page/maps.js'),
    'packet_js': fs.read('page/packet.js'),
    'comparison_js': fs.read('page/comparison.js'),
    'sweep_js': fs.read('page/sweep.js'),
    'chart_js': fs.read(get_option('chartjs')),
  },
)

# As the back ends are compiled, but in namespaces of their own. A leaf has no more than 8 lanes.
plain_loops = []
foreach set : instruction_sets
  if set[1] <= 8
    plain_loops += static_library(
      'loops-plain_' + set[0],
      'measure/plain_loops.cpp',
      all_shapes,
      cpp_args: ['-DRAYLANE_ISA=plain_' + set[0], '-DRAYLANE_LANES=@0@'.format(set[1]), kernel_flags, set[2]],
      dependencies: [geometry, xsimd],
      override_options: kernel_level,
    )
  endif
endforeach

# It needs nothing else of the study.
packet_trace = static_library(
  'packet-trace',
  'packet_json.cpp',
  'packet_sentences.cpp',
  'packet_trace.cpp',
  dependencies: [render, fmt, json],
  override_options: ['optimization=1'],
)

study_lib = static_library(
  'study',
  'measure/attribution.cpp',
  'measure/brute_force.cpp',
  'measure/bvh_shape.cpp',
  'measure/causes.cpp',
  'measure/changes.cpp',
  'measure/experiment.cpp',
  'measure/hardware.cpp',
  'measure/heat_map.cpp',
  'measure/hit_sample.cpp',
  'measure/joined_faces.cpp',
  'measure/lab.cpp',
  'measure/ladder.cpp',
  'measure/lane_gains.cpp',
  'measure/lower_bound.cpp',
  'measure/machine.cpp',
  'measure/measurement.cpp',
  'measure/mesh_edits.cpp',
  'measure/obstacles.cpp',
  'measure/parts.cpp',
  'measure/paths.cpp',
  'measure/pilot.cpp',
  'measure/primitives.cpp',
  'measure/sight.cpp',
  'measure/statistics.cpp',
  'measure/traversals.cpp',
  'report/comparison.cpp',
  'report/findings.cpp',
  'report/html.cpp',
  'report/json.cpp',
  'report/same_hits.cpp',
  'report/stored.cpp',
  'study.cpp',
  'sweep.cpp',
  study_built_in,
  link_with: [plain_loops, packet_trace],
  dependencies: [render, io, fmt, json],
  # It times the kernels, and is itself in no timed loop.
  override_options: ['optimization=1'],
)
study = declare_dependency(link_with: study_lib, dependencies: render)
