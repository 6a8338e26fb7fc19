sources += files(
  '../../backend/confined.c',
  'eigenvalues.c',
  'eigenvalues_file.c',
  'formula.c',
  'limit.c',
  'region.c',
  'test_equation.c',
)
