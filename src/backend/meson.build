sources += files(
  'compile.c', 'emit.c', 'form.c', 'gsl.c', 'guards.c', 'isolate.c', 'members.c', 'scheme.c', 'source.c',
  'source_series.c', 'source_system.c', 'source_tables.c', 'stepper.c', 'toolchain.c',
)
