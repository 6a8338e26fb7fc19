
unit_tests += ['study/envelope', 'study/trend']
unit_tests += ['study/experiment']
e2e_tests += ['study/ensembles']
e2e_tests += ['study/audit']
