e2e_tests += ['layout/docs', 'layout/source']
