sources += files(
  'audit.c',
  'geometry.c',
  'order.c',
  'problem.c',
)
