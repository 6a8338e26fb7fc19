sources += files(
  'characters.c',
  'dots.c',
  'figure.c',
  'gnuplot.c',
  'layout.c',
  'pen.c',
  'scale.c',
  'script.c',
  'thin.c',
)
