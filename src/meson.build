# Each folder adds its files to `sources`, and includes only the folders before it.
sources = []
foreach layer : [
  'base', 'config', 'expr', 'model', 'method', 'backend', 'reference', 'results', 'study', 'report',
]
  subdir(layer)
endforeach

# Every file in these folders is built into the program, so that it runs from anywhere.
embedded_folders = [
  'experiments', 'experiments/systems', 'experiments/steppers', 'src/kernel',
  'src/method/coefficients', 'src/report/assets', 'src/cli/assets',
]
sources += custom_target(
  output: 'embedded_files.c',
  command: [embed_tool, '@OUTPUT@', meson.project_source_root(), embedded_folders],
  build_always_stale: true, # the tool leaves an unchanged output alone
)

includes = include_directories('.')
core = declare_dependency(
  link_with: static_library('core', sources, dependencies: libraries, include_directories: includes),
  dependencies: libraries,
  include_directories: includes,
)

subdir('cli')
