
unit_tests += ['study/envelope', 'study/trend', 'study/statistics', 'study/shard']
e2e_tests += ['study/classic', 'study/measuring', 'study/verdicts']
unit_tests += ['study/experiment']
e2e_tests += ['study/ensembles']
e2e_tests += ['study/audit']

test(
  'orders', python, args: files('test_convergence.py'), depends: pendulab, suite: 'convergence',
  env: test_environment, timeout: 600,
)
unit_tests += ['study/orders', 'study/judge']
e2e_tests += ['study/findings']
