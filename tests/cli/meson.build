
e2e_tests += ['cli/init']
e2e_tests += ['cli/interface', 'cli/run', 'cli/merge', 'cli/nothing_lost', 'cli/random_kills']
