sources += files(
  'clock.c', 'embedded.c', 'files.c', 'hash.c', 'interrupt.c', 'memory.c', 'parallel.c',
  'process.c', 'status.c', 'text.c',
)
embed_tool = executable('embed', 'embed_tool.c')
