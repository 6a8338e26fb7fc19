e2e_tests += ['check/check', 'check/files']
