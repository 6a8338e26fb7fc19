sources += files(
  'constant.c', 'derivative.c', 'evaluate.c', 'fold.c', 'functions.c', 'graph.c', 'lexer.c',
  'multiprecision.c', 'parse.c', 'parse_faults.c', 'scope.c', 'subgraph.c', 'tape.c',
)
