unit_tests += ['backend/gsl', 'backend/host', 'backend/scheme']
