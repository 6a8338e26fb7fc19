unit_tests += [
  'reference/convolve', 'reference/taylor', 'reference/switches', 'reference/elliptic',
  'reference/fallback',
]
