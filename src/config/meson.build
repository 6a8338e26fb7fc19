sources += files(
  'cells.c',
  'commas.c',
  'config.c',
  'data/layout.c',
  'data/lines.c',
  'data/number.c',
  'data/reader.c',
  'decode.c',
  'parse.c',
  'value.c',
)
