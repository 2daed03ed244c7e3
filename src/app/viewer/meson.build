viewer = dependency('', required: false)
