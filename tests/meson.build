# A folder lists its cmocka programs in `unit_tests`, as 'folder/name' for folder/test_name.c.
# The folder is the test's suite.
unit_tests = []

test_environment = environment()
test_environment.set('PENDULAB_SOURCE', meson.project_source_root())
test_environment.set('XDG_CACHE_HOME', meson.project_build_root() / 'test-cache')

subdir('support')
foreach folder : [
  'base', 'config', 'expr', 'model', 'kernel', 'method', 'backend', 'reference', 'results', 'study',
  'report', 'cli', 'benchmarks', 'peers',
]
  subdir(folder)
endforeach

foreach entry : unit_tests
  parts = entry.split('/')
  program = executable(
    entry.underscorify(), parts[0] / 'test_' + parts[1] + '.c', dependencies: test_support,
  )
  test(parts[1], program, suite: parts[0], env: test_environment, timeout: 300)
endforeach
