support_sources = files('check.c', 'trial.c')
support_sources += files('sample_results.c')
support_sources += files('solved.c')
support_sources += files('switched.c', 'systems.c')

support_needs = declare_dependency(
  dependencies: [core, dependency('cmocka')],
  include_directories: include_directories('..'),
)
test_support = declare_dependency(
  link_with: static_library('support', support_sources, dependencies: support_needs),
  dependencies: support_needs,
)
