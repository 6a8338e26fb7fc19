unit_tests += ['report/escaping', 'report/step_formulas']
e2e_tests += [
  'report/plots', 'report/page', 'report/answer', 'report/quantity_figures', 'report/honest_figures',
  'report/stability', 'report/growth', 'report/chosen_cases',
  'report/equations', 'report/system_section',
  'report/own_figures', 'report/kept_figures', 'report/table_files',
]
