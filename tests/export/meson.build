e2e_tests += ['export/engines', 'export/interface', 'export/python']
