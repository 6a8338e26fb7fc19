unit_tests += ['backend/gsl', 'backend/scheme']
