unit_tests += ['measure/envelope', 'measure/row_source', 'measure/trend']
e2e_tests += [
  'measure/failure', 'measure/invariance', 'measure/jumps', 'measure/lyapunov',
  'measure/lyapunov_widely', 'measure/measuring', 'measure/path',
  'measure/quantities', 'measure/trends',
]
