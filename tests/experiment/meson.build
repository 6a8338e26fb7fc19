unit_tests += ['experiment/experiment']
