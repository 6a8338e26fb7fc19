sources += files(
  'describe.c', 'envelope.c', 'gauge.c', 'history.c', 'manifest.c', 'measure.c', 'progress.c',
  'recording_pass.c', 'rhythm.c', 'ripple.c', 'rows.c', 'series.c', 'shard.c', 'steppers.c',
  'study.c', 'timing.c', 'timing_pass.c', 'trend.c',
)
