# scripts/fuzz builds the fuzz-NAME programs. On any compiler, each target replays corpus/NAME.
foreach name : ['data', 'experiment', 'expression', 'results']
  target = files('fuzz_' + name + '.c')
  replay = executable('replay-' + name, target, 'replay.c', dependencies: support_needs)
  test(
    name, replay, args: meson.current_source_dir() / 'corpus' / name, suite: 'fuzz',
    env: test_environment,
  )
  if '-fsanitize=fuzzer-no-link' in get_option('c_args')
    executable('fuzz-' + name, target, dependencies: support_needs, link_args: '-fsanitize=fuzzer')
  endif
endforeach
