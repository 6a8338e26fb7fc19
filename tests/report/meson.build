unit_tests += ['report/escaping']
e2e_tests += ['report/plots', 'report/page', 'report/quantity_figures', 'report/honest_figures']
