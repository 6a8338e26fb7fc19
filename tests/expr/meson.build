unit_tests += ['expr/parse', 'expr/algebra', 'expr/operations']
