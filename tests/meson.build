# A folder lists its cmocka programs in `unit_tests`, as 'folder/name' for folder/test_name.c.
# Its end-to-end tests go in `e2e_tests`, for folder/test_name.py. The folder is the test's suite.
unit_tests = []
e2e_tests = []

# The system's own Python comes first, since the packages of scripts/install-packages are for it.
python = find_program('/usr/bin/python3', 'python3')

test_environment = environment()
test_environment.set('PENDULAB_SOURCE', meson.project_source_root())
test_environment.set('XDG_CACHE_HOME', meson.project_build_root() / 'test-cache')
test_environment.set('PENDULAB', pendulab.full_path())
test_environment.set('PYTHONPATH', meson.current_source_dir() / 'support')
test_environment.set('PYTHONDONTWRITEBYTECODE', '1')

# These two need more packages and time, so they run only when asked for with --suite.
add_test_setup('default', exclude_suites: ['install', 'cluster'], is_default: true)

subdir('support')
foreach folder : [
  'base', 'config', 'expr', 'model', 'kernel', 'method', 'backend', 'reference', 'results', 'study',
  'report', 'cli', 'fuzz', 'benchmarks', 'peers', 'install', 'cluster',
]
  subdir(folder)
endforeach

# These repeat at length what shorter tests already reach, so the pass under sanitizers skips them.
# They start first, so that no core waits on them at the end.
exhaustive = [
  'method/long_runs', 'method/against_scipy', 'study/verdicts', 'study/findings', 'cli/manual',
  'cli/random_kills',
]

foreach entry : unit_tests
  parts = entry.split('/')
  program = executable(
    entry.underscorify(), parts[0] / 'test_' + parts[1] + '.c', dependencies: test_support,
  )
  suites = [parts[0]] + (entry in exhaustive ? ['exhaustive'] : [])
  test(
    parts[1], program, suite: suites, priority: suites.length() - 1, env: test_environment,
    timeout: 300,
  )
endforeach

foreach entry : e2e_tests
  parts = entry.split('/')
  suites = [parts[0]] + (entry in exhaustive ? ['exhaustive'] : [])
  test(
    parts[1], python, args: files(parts[0] / 'test_' + parts[1] + '.py'),
    depends: [pendulab, man_page, completion], suite: suites, priority: suites.length() - 1,
    env: test_environment, timeout: 600,
  )
endforeach
