/* One pass of the Taylor-series integrator, at one precision. */
#ifndef REFERENCE_TAYLOR_H
#define REFERENCE_TAYLOR_H

#include "reference/solution.h"

typedef enum {
    PASS_OK,
    PASS_TOO_MANY_STEPS,
    PASS_SINGULAR,
    PASS_CHATTERS,
    PASS_OUT_OF_TIME, /* or interrupted */
} PassEnd;

typedef struct {
    PassEnd end;
    int bits;
    double t_reached, seconds;
    double scale; /* the largest size of a state; at least 1 if all start at 0 */
    Wide *final;
    Curve curve;
} Pass;

/* Steps that are each good to 2^-bits of the scale. Gives up as soon as it is plain that more
 * than `step_budget` of them, or more time than there is, would be needed. */
Pass taylor_pass(const Inputs *inputs, int bits, size_t step_budget);
void pass_free(Pass *pass);

#endif
