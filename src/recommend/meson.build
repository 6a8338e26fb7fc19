sources += files(
  'cheapest.c',
  'conditions.c',
  'convergence.c',
  'given_step.c',
  'goal.c',
  'ranking.c',
  'recommend.c',
  'refusal.c',
  'search.c',
  'stability/linear_limit.c',
  'stability/modes.c',
  'stability/stable_step.c',
)
