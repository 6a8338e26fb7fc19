/* The grammar of comparisons, `not`, `and` and `or`, which bind less tightly than any sum. */
#ifndef EXPR_LOGIC_H
#define EXPR_LOGIC_H

#include "expr/parser.h"

Expr parse_logic(Parser *parser, ParseRule sum);

#endif
