unit_tests += ['results/csv', 'results/format', 'results/spool', 'results/store', 'results/sync']
