sources += files(
  'coefficients.c',
  'conditions.c',
  'gauss.c',
  'names.c',
  'own/coefficients.c',
  'own/method.c',
  'own/section.c',
  'own/source.c',
  'splitting_conditions.c',
  'table.c',
  'tree_conditions.c',
  'word_conditions.c',
)
