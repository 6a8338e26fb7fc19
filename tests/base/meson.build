unit_tests += ['base/text', 'base/files', 'base/tasks']
