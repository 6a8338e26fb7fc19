unit_tests += ['kernel/events', 'kernel/implicit', 'kernel/lanes', 'kernel/steppers']

# The sine is tested as the CPU at hand compiles it, and as one without FMA would.
foreach name, flags : {
  'sine': cc.get_supported_arguments('-march=native'), 'sine_without_fma': [],
}
  program = executable(name, 'test_sine.c', c_args: flags, dependencies: test_support)
  test(name, program, suite: 'kernel', timeout: 300)
endforeach

# Kernels that between them include every header in src/kernel, for the warnings and the linter.
write_sample = executable('write_sample', 'write_sample.c', dependencies: core)
samples = []
foreach sample : [
  'simple euler float',
  'simple euler-cromer long-double',
  'simple rk4-projected quad',
  'driven dop853 adaptive',
  'simple dprkn12 adaptive',
  'simple pefrl lanes libm',
  'double gauss16',
  'damped gauss16',
  'damped gauss4 lanes',
  'spring verlet',
  'slack-spring heun locate',
  'slack-spring taylor adaptive locate',
  'driven gsl-bsimp adaptive',
  'simple own',
  'simple own prelude',
]
  samples += custom_target(
    output: 'sample_' + sample.underscorify() + '.c',
    command: [write_sample, '@OUTPUT@', sample.split()],
  )
endforeach
kernel_samples = static_library(
  'kernel_samples', samples,
  include_directories: include_directories('../../src/kernel'),
  c_args: cc.get_supported_arguments('-march=native'),
  override_options: ['optimization=0', 'b_sanitize=none'],
  build_by_default: false,
)
