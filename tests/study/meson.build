unit_tests += ['study/statistics', 'study/shard']
e2e_tests += [
  'study/bifurcations', 'study/classic', 'study/ensembles', 'study/events', 'study/merge',
  'study/released_shards', 'study/sections', 'study/step_settings', 'study/times',
]
