# `run` compiles the peers that are installed, so the build itself needs no C++ compiler.
peers = executable(
  'peers', 'contest.c', 'main.c', 'rows.c', 'search.c', 'subject.c', 'survey.c',
  dependencies: core, build_by_default: false,
)
benchmark(
  'peers', find_program('run'), args: peers, suite: 'peers', env: test_environment, timeout: 3600,
  verbose: true,
)
