
e2e_tests += ['cli/init']
