cli_sources = files(
  'figures.c', 'grid.c', 'help.c', 'options.c', 'summary.c', 'table.c', 'terminal.c',
  'command_animate.c',
  'command_audit.c',
  'command_init.c',
  'command_list.c',
  'command_merge.c',
  'command_plot.c',
  'command_recommend.c', 'method_choice.c',
  'command_run.c',
  'command_show.c',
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
