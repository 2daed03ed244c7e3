subdir('system')
subdir('viewer')
subdir('cli')
subdir('mpi')
