unit_tests += ['method/table']
