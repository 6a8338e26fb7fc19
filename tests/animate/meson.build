e2e_tests += ['animate/animate']
