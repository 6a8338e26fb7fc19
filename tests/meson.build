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

# These need more packages and time, so they run only when asked for with --suite.
add_test_setup(
  'default', exclude_suites: ['exhaustive', 'install', 'cluster', 'toolchains'], is_default: true,
)

subdir('support')
foreach folder : [
  'base', 'config', 'expr', 'model', 'kernel', 'method', 'backend', 'reference', 'results',
  'experiment', 'measure', 'verdict', 'study', 'recommend', 'audit', 'check', 'compare',
  'export', 'plot', 'report', 'animate',
  'cli', 'layout', 'fuzz', 'benchmarks', 'peers', 'install', 'cluster', 'toolchains',
]
  subdir(folder)
endforeach

# Further suites. Both repeat at length what shorter tests already reach, so the pass under
# sanitizers skips them. They start first, so that no core waits on them at the end.
more_suites = {
  'long': ['cli/manual', 'method/against_scipy'],
  'exhaustive': [
    'check/check', 'cli/random_kills', 'cli/worked_examples', 'export/engines',
    'export/large_widely', 'measure/invariance', 'measure/lyapunov_widely', 'measure/trends',
    'method/long_runs', 'report/page', 'report/step_formulas', 'report/system_section',
    'verdict/findings', 'verdict/shipped', 'verdict/theory', 'verdict/verdicts',
  ],
}

foreach entry : unit_tests
  parts = entry.split('/')
  program = executable(
    entry.underscorify(), parts[0] / 'test_' + parts[1] + '.c', dependencies: test_support,
  )
  suites = [parts[0]]
  foreach suite, entries : more_suites
    suites += entry in entries ? [suite] : []
  endforeach
  test(
    parts[1], program, suite: suites, priority: suites.length() - 1, env: test_environment,
    timeout: 300,
  )
endforeach

foreach entry : e2e_tests
  parts = entry.split('/')
  suites = [parts[0]]
  foreach suite, entries : more_suites
    suites += entry in entries ? [suite] : []
  endforeach
  test(
    parts[1], python, args: files(parts[0] / 'test_' + parts[1] + '.py'),
    depends: [pendulab, man_page, completion], suite: suites, priority: suites.length() - 1,
    env: test_environment, timeout: 600,
  )
endforeach
