e2e_tests += ['recommend/recommend', 'recommend/conditions', 'recommend/given_step', 'recommend/stable']
