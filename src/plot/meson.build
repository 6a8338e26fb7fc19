sources += files(
  'characters.c',
  'data.c',
  'dots.c',
  'figure.c',
  'geometry.c',
  'gnuplot.c',
  'layout.c',
  'looks.c',
  'pen.c',
  'scale.c',
  'script.c',
  'thin.c',
)
