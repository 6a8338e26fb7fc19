unit_tests += ['backend/bundle', 'backend/drafts', 'backend/gsl', 'backend/host', 'backend/scheme']
