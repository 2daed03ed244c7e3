# libFuzzer comes with clang. tools/fuzz runs these.
if cpp.get_id() != 'clang' or not get_option('b_sanitize').contains('address')
  subdir_done()
endif

foreach name, stages : {'model': [io, render], 'read': [io], 'render': [io, render]}
  executable(
    'fuzz-' + name,
    name + '.cpp',
    dependencies: stages,
    link_args: '-fsanitize=fuzzer',
  )
endforeach
