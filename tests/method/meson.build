unit_tests += ['method/own_methods', 'method/table']
