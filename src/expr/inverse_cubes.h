/* A quicker form of the law of gravity and its like. */
#ifndef EXPR_INVERSE_CUBES_H
#define EXPR_INVERSE_CUBES_H

#include "expr/tape.h"

/* Where s is a sum of squares, x/(s sqrt(s)) becomes x (1/s) (1/s) sqrt(s), so that the division
 * need not wait for the root. That rounds a few times more, and needs the range of s^2. It has no
 * value at s = 0, so it is used only where an infinity would have spoilt a result too. A tape with
 * many such quotients is left as it is. */
void tape_overlap_inverse_cubes(Tape *tape);

#endif
