/* One pass of the Taylor-series integrator, at one precision. */
#ifndef REFERENCE_TAYLOR_H
#define REFERENCE_TAYLOR_H

#include "reference/pass.h"

/* Steps that are each good to 2^-bits of each state's scale. Its work is their number. */
Pass taylor_pass(const Inputs *inputs, const PassPlan *plan, int bits);

#endif
