

benchmark(
  'study-costs', python, args: files('study_costs.py'), depends: pendulab, env: test_environment,
  timeout: 900,
)
benchmark(
  'check-memory', python, args: files('check_memory.py'), depends: pendulab, env: test_environment,
  timeout: 300,
)
benchmark(
  'ensemble-scaling', python, args: files('ensemble_scaling.py'), depends: pendulab,
  env: test_environment, timeout: 900,
)

benchmark(
  'reference', executable('benchmark_reference', 'reference.c', dependencies: test_support),
  env: test_environment, timeout: 300,
)

benchmark(
  'derived-equations',
  executable('benchmark_derived', 'derived_equations.c', dependencies: test_support),
  env: test_environment, timeout: 300,
)

benchmark(
  'large-systems', executable('benchmark_large', 'large_systems.c', dependencies: test_support),
  env: test_environment, timeout: 600,
)

benchmark(
  'own-stepper', python, args: files('own_stepper.py'), depends: pendulab, env: test_environment,
  timeout: 300,
)

benchmark(
  'bifurcation', python, args: files('bifurcation.py'), depends: pendulab, env: test_environment,
  timeout: 300,
)
