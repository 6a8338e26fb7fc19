unit_tests += ['report/figure', 'report/escaping']
e2e_tests += ['report/plots', 'report/page', 'report/animate']
