if not has_python
  subdir_done()
endif

foreach name : [
  'all_hits',
  'api',
  'deform',
  'examples',
  'far_apart',
  'open3d',
  'pickles',
  'points',
  'queries',
  'robustness',
  'scenes',
  'study',
  'surfaces',
  'trimesh',
  'tuning',
]
  test(
    'python ' + name,
    host_python,
    args: files(name + '_test.py'),
    env: {
      'RAYLANE': raylane.full_path(),
      'PYTHONPATH': ':'.join(python_package.full_path(), program_environment['PYTHONPATH']),
    },
    depends: [python_package, raylane],
    suite: 'python',
    timeout: 300,
  )
endforeach
