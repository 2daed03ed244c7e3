# What `meson install` gives beside the programs and the library.
root = meson.project_source_root()
data = get_option('datadir')

install_subdir(root / 'include/raylane', install_dir: get_option('includedir'))
import('pkgconfig').generate(libraylane, description: 'A SIMD ray packet tracer (needs C++20)')
install_subdir(root / 'scenes/valid', install_dir: data / 'raylane/scenes', strip_directory: true)
install_man('raylane.1')
install_data('raylane.bash', install_dir: data / 'bash-completion/completions', rename: 'raylane')
install_data(root / 'LICENSE', install_dir: data / 'doc/raylane', rename: 'copyright')
