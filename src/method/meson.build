sources += files(
  'coefficients.c', 'conditions.c', 'gauss.c', 'own_coefficients.c', 'own_method.c',
  'own_section.c', 'own_source.c', 'table.c', 'tree_conditions.c', 'word_conditions.c',
)
