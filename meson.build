project(
  'pendulab', 'c',
  version: '1.0.0',
  meson_version: '>=1.0.0',
  default_options: ['c_std=c11', 'buildtype=release', 'warning_level=2'],
)

cc = meson.get_compiler('c')
add_project_arguments(
  '-D_GNU_SOURCE',
  '-DPENDULAB_VERSION="@0@"'.format(meson.project_version()),
  '-ffp-contract=off', # the same rounding with and without FMA hardware
  cc.get_supported_arguments(
    '-Wshadow', '-Wstrict-prototypes', '-Wmissing-prototypes', '-Wformat=2', '-Wundef',
    '-Wpointer-arith', '-Wwrite-strings', '-Wimplicit-fallthrough',
  ),
  language: 'c',
)

libraries = [
  dependency('gsl'),
  dependency('jansson'),
  dependency('mpfr'),
  dependency('gmp'),
  dependency('libxxhash'),
  dependency('zlib'),
  dependency('threads'),
  dependency('dl'),
  cc.find_library('unistring', has_headers: 'unistr.h'),
  cc.find_library('resolv'), # for base 64
  cc.find_library('m'),
]

subdir('src')

pendulab = executable('pendulab', 'src/cli/main.c', dependencies: cli, install: true)

install_data(
  'scripts/pendulab-parallel', 'scripts/pendulab-slurm',
  install_dir: get_option('bindir'),
)
documentation = get_option('datadir') / 'doc/pendulab'
install_subdir('docs', install_dir: documentation)
install_subdir('experiments', install_dir: documentation)
stepper_header = 'src/kernel/pendulab_stepper.h'
install_headers(stepper_header)
install_data(stepper_header, install_dir: documentation, preserve_path: true) # the manual links to it

# Reruns the studies that the repository publishes.
run_target(
  'report',
  command: [
    pendulab, 'run', '--output', meson.project_source_root() / 'results/published',
    '--set', 'experiment.samples=300', # keeps the folder under 5 MB
    'simple', 'damped', 'driven',
  ],
)

if dependency('cmocka', required: get_option('tests')).found()
  subdir('tests')
endif
