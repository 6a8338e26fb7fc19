/* The second derivatives of first-order equations, from the tape of their rates. They are not put
 * in the graph, so their rounding does not depend on what else has been derived there. */
#ifndef EXPR_TAPE_RATES_H
#define EXPR_TAPE_RATES_H

#include "expr/tape.h"

/* Whether all that varies is arithmetic, sines and cosines. These have a derivative wherever they
 * have a value, which a root or a switch has not. */
bool tape_is_smooth(const Tape *tape);

/* Replaces each root with its total derivative by time, where root i is the rate of state i. The
 * tape must be smooth. */
void tape_differentiate(Tape *tape);

#endif
