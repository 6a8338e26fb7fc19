sources += files(
  'cache.c', 'convolve.c', 'curve.c', 'elliptic.c', 'implicit.c', 'jacobi.c', 'jet.c',
  'recurrence.c', 'reference.c', 'refine.c', 'solution.c', 'step_size.c', 'taylor.c',
)
