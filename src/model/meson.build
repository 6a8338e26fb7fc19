sources += files(
  'builder.c', 'conservation.c', 'derive.c', 'describe.c', 'drawing.c', 'equations.c', 'formulas.c',
  'lagrangian.c', 'latex.c', 'mass_matrix.c', 'pivots.c', 'probe.c', 'sections.c', 'start.c',
  'structure.c', 'symbols.c', 'system.c', 'values.c',
)
