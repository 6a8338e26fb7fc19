e2e_tests += ['audit/audit']
