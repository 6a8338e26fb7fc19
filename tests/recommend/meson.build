e2e_tests += [
  'recommend/recommend', 'recommend/conditions', 'recommend/given_step', 'recommend/stable',
  'recommend/economy',
]

benchmark(
  'answer-time', python, args: files('answer_time.py'), depends: pendulab, env: test_environment,
  timeout: 1800,
)
