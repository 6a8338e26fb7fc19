unit_tests += ['results/csv', 'results/format', 'results/store']
