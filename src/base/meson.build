sources += files(
  'cache.c',
  'clock.c',
  'embedded.c',
  'files.c',
  'hash.c',
  'interrupt.c',
  'memory.c',
  'parallel.c',
  'process.c',
  'progress.c',
  'status.c',
  'sync.c',
  'temporary.c',
  'text.c',
  'timeline.c',
)
embed_tool = executable('embed', 'embed_tool.c')
