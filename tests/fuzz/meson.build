# Only in the instrumented build that tools/fuzz sets up.
if '-fsanitize=fuzzer-no-link' not in get_option('cpp_args')
  subdir_done()
endif

foreach name, stages : {'read': [io], 'render': [io, render]}
  executable(
    'fuzz-' + name,
    name + '.cpp',
    dependencies: stages,
    link_args: '-fsanitize=fuzzer',
  )
endforeach
