sources += files(
  'changes.c',
  'compare.c',
  'measures.c',
  'pairs.c',
  'problem.c',
)
