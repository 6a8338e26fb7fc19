e2e_tests += ['export/engines', 'export/interface', 'export/large', 'export/python']
e2e_tests += ['export/large_widely']
