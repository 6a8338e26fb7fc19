sources += files(
  'eigenvalues.c',
  'eigenvalues_file.c',
  'formula.c',
  'limit.c',
  'region.c',
  'test_equation.c',
)
