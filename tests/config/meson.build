unit_tests += ['config/config', 'config/data_reader']
e2e_tests += ['config/typed_files']
