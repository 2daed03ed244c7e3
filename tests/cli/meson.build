foreach name : ['commands', 'manual', 'models', 'outputs', 'render', 'usage']
  test(
    'cli ' + name,
    python,
    args: files(name + '_test.py'),
    env: program_environment,
    depends: raylane,
    suite: 'cli',
    timeout: 300,
  )
endforeach
