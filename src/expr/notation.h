/* How a node is written: as its operation's row says, unless it is a branch with a better name. */
#ifndef EXPR_NOTATION_H
#define EXPR_NOTATION_H

#include "expr/graph.h"

Notation notation_of(const ExprGraph *graph, const ExprNode *node);

#endif
