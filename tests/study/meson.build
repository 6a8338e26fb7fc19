unit_tests += ['study/statistics', 'study/shard']
e2e_tests += ['study/events', 'study/classic', 'study/ensembles', 'study/merge', 'study/released_shards', 'study/times', 'study/step_settings']
