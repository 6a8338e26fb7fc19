unit_tests += [
  'reference/convolve', 'reference/taylor', 'reference/switches', 'reference/elliptic',
  'reference/fallback', 'reference/cache', 'reference/ends', 'reference/scales', 'reference/events',
  'reference/sliding',
]
