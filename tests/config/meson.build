unit_tests += ['config/config']
