cli_sources = files(
  'advice/accuracy.c',
  'advice/advice.c',
  'advice/json.c',
  'advice/ranking_table.c',
  'advice/stability.c',
  'advice/wording.c',
  'answer.c',
  'commands/animate.c',
  'commands/audit.c',
  'commands/check.c',
  'commands/compare.c',
  'commands/export.c',
  'commands/init.c',
  'commands/list.c',
  'commands/merge.c',
  'commands/plot.c',
  'commands/recommend.c',
  'commands/run.c',
  'commands/show.c',
  'figures.c',
  'help.c',
  'options.c',
  'summary.c',
  'table.c',
  'terminal.c',
  'text_table.c',
)
cli = declare_dependency(
  link_with: static_library('cli', cli_sources, dependencies: core),
  dependencies: core,
)

manual_tool = executable('manual', 'manual_tool.c', dependencies: cli)
man_page = custom_target(
  output: 'pendulab.1',
  command: [manual_tool, 'man'],
  capture: true,
  install: true,
  install_dir: get_option('mandir') / 'man1',
)
completion = custom_target(
  output: 'pendulab',
  command: [manual_tool, 'completion'],
  capture: true,
  install: true,
  install_dir: get_option('datadir') / 'bash-completion/completions',
)
