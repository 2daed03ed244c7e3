subdir('viewer')
subdir('cli')
subdir('mpi')
