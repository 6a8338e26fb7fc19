e2e_tests += ['install/install']
