# Each folder adds its files to `sources`, and includes only the folders before it.
sources = []
foreach layer : [
  'base', 'config', 'expr', 'model', 'method', 'backend', 'reference', 'results', 'experiment',
  'measure', 'verdict', 'study', 'recommend', 'audit', 'check', 'compare', 'export', 'plot',
  'report', 'animate',
]
  subdir(layer)
endforeach

# These files, and all in these folders, are built into the program, so that it runs from anywhere.
embedded_folders = [
  'experiments', 'experiments/systems', 'experiments/steppers', 'src/kernel',
  'src/kernel/number', 'src/kernel/steppers', 'src/kernel/steppers/stiff', 'src/kernel/driver',
  'src/method/coefficients', 'src/report/html/assets', 'src/cli/assets',
  'src/export/assets', 'src/backend/gsl_newton.c', 'src/backend/gsl_newton.h', 'src/base/memory.h',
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
