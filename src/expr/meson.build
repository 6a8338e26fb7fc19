sources += files(
  'constant.c', 'derivative.c', 'evaluate.c', 'factor.c', 'fold.c', 'functions.c', 'graph.c',
  'lexer.c', 'multiprecision.c', 'parse.c', 'parse_faults.c', 'polynomial.c', 'print.c', 'scope.c',
  'simplify.c', 'speed.c', 'subgraph.c', 'tape.c', 'trigonometry.c',
)
