sources += files(
  'characters.c', 'draw_cost.c', 'draw_energy.c', 'draw_ensemble.c', 'draw_errors.c',
  'draw_motion.c', 'draw_order.c', 'figure.c', 'gallery.c', 'gnuplot.c', 'html.c', 'index.c',
  'kinds.c', 'layout.c', 'ledger.c', 'page.c', 'pen.c', 'report.c', 'runs.c', 'scale.c', 'script.c',
  'tables.c', 'thin.c', 'trace.c',
  'animation.c', 'scene.c', 'svg.c',
)
