unit_tests += ['method/long_runs', 'method/own_methods', 'method/table']
e2e_tests += ['method/against_scipy', 'method/names', 'method/stepper_interface', 'method/steppers']

# About 300 kernels, compiled on all cores.
test(
  'every_pair', executable('every_pair', 'test_every_pair.c', dependencies: test_support),
  suite: 'exhaustive', env: test_environment, timeout: 1200, priority: 10,
)
