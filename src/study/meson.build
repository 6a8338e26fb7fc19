sources += files(
  'describe.c', 'envelope.c', 'frames.c', 'gauge.c', 'history.c', 'manifest.c', 'measure.c', 'merge.c',
  'progress.c',
  'recording_pass.c', 'rhythm.c', 'ripple.c', 'rows.c', 'series.c', 'shard.c', 'steppers.c',
  'study.c', 'timing.c', 'timing_pass.c', 'trend.c',
)
sources += files(
  'ensemble.c', 'ensemble_block.c', 'ensemble_census.c', 'ensemble_join.c',
  'experiment.c', 'experiment_edits.c', 'experiment_lists.c', 'experiment_names.c',
  'experiment_plan.c', 'experiment_sweeps.c', 'experiment_system.c',
)
sources += files(
  'cost.c', 'judge.c', 'judge_cost.c', 'judge_energy.c', 'judge_gaps.c', 'judge_labels.c',
  'judge_looks.c', 'judge_orders.c', 'orders.c', 'recommend.c', 'recommend_refusal.c',
  'recommend_search.c', 'wording.c',
)
sources += files('audit.c', 'audit_bench.c', 'audit_geometry.c', 'audit_order.c')
