sources += files(
  'characters.c',
  'figure.c',
  'gnuplot.c',
  'layout.c',
  'pen.c',
  'scale.c',
  'script.c',
  'thin.c',
)
