/* Elements such as x[i + 1], and sums over an index. */
#ifndef EXPR_INDEXED_H
#define EXPR_INDEXED_H

#include "base/text.h"
#include "expr/parser.h"

/* Reads a whole number that is known now. False after a fault, and for a stand-in. */
bool parse_index(Parser *parser, long *out, ParseRule expression);

/* Reads the indices that follow `name`, and appends the element's name, as in "a[2][3]". False if
 * that is not known. */
bool parse_element_name(Parser *parser, Text *out, Token name, ParseRule expression);

/* Reads what follows the word `sum`. */
Expr parse_indexed_sum(Parser *parser, ParseRule expression);

#endif
