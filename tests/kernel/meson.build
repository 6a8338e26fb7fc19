unit_tests += ['kernel/adaptive_collocation', 'kernel/adaptive_lanes', 'kernel/events',
  'kernel/implicit', 'kernel/lanes', 'kernel/poles', 'kernel/roots', 'kernel/steppers', 'kernel/stiff']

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
  'double gauss16-adaptive adaptive',
  'orbit gauss16-adaptive adaptive float',
  'decay gauss16-adaptive adaptive',
  'damped gauss4 lanes',
  'driven dprkn12 lanes',
  'spring verlet',
  'spring symplectic-euler lanes',
  'slack-spring heun locate',
  'slack-spring taylor adaptive locate',
  'driven gsl-bsimp adaptive',
  'damped trapezoid float',
  'elastic-double radau5',
  'driven radau5 adaptive quad',
  'driven rodas5p adaptive',
  'stepped rk4 float locate',
  'stepped gauss4 lanes',
  'strobed rk4 lanes',
  'strobed dop853 adaptive lanes',
  'simple dprkn12 adaptive lanes',
  'rod rattle4',
  'rod rk4 project backward',
  'rod dopri5 adaptive project float',
  'ball rk4 float',
  'ball tsit5 adaptive locate quad',
  'relay rk4 locate',
  'relay rk4 locate sliding',
  'simple own',
  'simple own prelude',
  'ball own-pair adaptive locate',
  'stepped own-pair locate',
  'driven own-pair prelude',
  'driven own prelude backward',
  'driven gauss4 backward',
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
