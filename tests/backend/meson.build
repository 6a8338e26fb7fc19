unit_tests += ['backend/drafts', 'backend/gsl', 'backend/host', 'backend/scheme']
