e2e_tests += [
  'cli/init', 'cli/interface', 'cli/run', 'cli/nothing_lost', 'cli/random_kills', 'cli/manual',
  'cli/stopping', 'cli/surroundings', 'cli/gallery', 'cli/worked_examples',
]
