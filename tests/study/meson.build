
unit_tests += ['study/envelope', 'study/trend']
