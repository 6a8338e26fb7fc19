sources += files(
  'builder.c', 'conservation.c', 'drawing.c', 'equations.c', 'formulas.c', 'lagrangian.c',
  'sections.c', 'start.c', 'structure.c', 'symbols.c', 'system.c', 'values.c',
)
