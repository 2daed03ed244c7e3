test(
  'control groups',
  executable(
    'cgroup-test',
    'cgroup_test.cpp',
    dependencies: system_limits,
    override_options: test_options,
  ),
  suite: 'system',
)
foreach name : ['deps', 'limits']
  test(
    'system ' + name,
    python,
    args: files(name + '_test.py'),
    env: program_environment,
    depends: raylane,
    suite: 'system',
    timeout: 300,
  )
endforeach
