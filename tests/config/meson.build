unit_tests += ['config/config']
e2e_tests += ['config/typed_files']
