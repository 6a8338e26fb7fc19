unit_tests += ['plot/figure']
