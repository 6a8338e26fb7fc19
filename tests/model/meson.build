unit_tests += ['model/system', 'model/lagrangian']
e2e_tests += ['model/systems']
