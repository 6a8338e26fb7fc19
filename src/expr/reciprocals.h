/* Fewer divisions, which take several times as long as products do. */
#ifndef EXPR_RECIPROCALS_H
#define EXPR_RECIPROCALS_H

#include "expr/tape.h"

/* Quotients that share a varying divisor become products with its reciprocal, which costs each one
 * more rounding. What a branch or a staircase compares is left, so that it can meet its threshold
 * exactly. */
void tape_share_reciprocals(Tape *tape);

#endif
