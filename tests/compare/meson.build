unit_tests += ['compare/costs']
e2e_tests += ['compare/compare']
