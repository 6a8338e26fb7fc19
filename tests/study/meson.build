
unit_tests += ['study/envelope', 'study/trend', 'study/statistics', 'study/shard']
e2e_tests += ['study/classic', 'study/measuring']
unit_tests += ['study/experiment']
e2e_tests += ['study/ensembles']
e2e_tests += ['study/audit']
