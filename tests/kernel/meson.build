unit_tests += ['kernel/events', 'kernel/implicit', 'kernel/lanes', 'kernel/steppers']

# The sine is tested as the CPU at hand compiles it, and as one without FMA would.
foreach name, flags : {
  'sine': cc.get_supported_arguments('-march=native'), 'sine_without_fma': [],
}
  program = executable(name, 'test_sine.c', c_args: flags, dependencies: test_support)
  test(name, program, suite: 'kernel', timeout: 300)
endforeach
