e2e_tests += [
  'cli/init', 'cli/interface', 'cli/run', 'cli/merge', 'cli/nothing_lost', 'cli/random_kills',
  'cli/recommend', 'cli/manual',
]
