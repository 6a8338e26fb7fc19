sources += files(
  'estimate.c',
  'force_jumps.c',
  'growth.c',
  'neighbour.c',
  'orbit.c',
  'spectrum.c',
  'tangents.c',
  'true_spectrum.c',
)
