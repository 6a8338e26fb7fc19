unit_tests += ['verdict/order_fit', 'verdict/judge']
e2e_tests += ['verdict/cases', 'verdict/chaos', 'verdict/expectations', 'verdict/findings', 'verdict/shipped', 'verdict/stiffness', 'verdict/theory', 'verdict/verdicts']

test(
  'orders', python, args: files('test_convergence.py'), depends: pendulab, suite: 'convergence',
  env: test_environment, timeout: 600,
)
