/* One pass of one of GSL's implicit steppers, in pieces that are each checked and that end at
 * switches. */
#ifndef REFERENCE_IMPLICIT_PASS_H
#define REFERENCE_IMPLICIT_PASS_H

#include <gsl/gsl_odeiv2.h>

#include "reference/pass.h"

typedef struct {
    const gsl_odeiv2_step_type *type;
    double cost;      /* of a step: the pass's work is their sum */
    double tolerance; /* of a step, as a share of each state's size */
    /* Whether to decide the other way what doubles cannot decide, so that the gap to a pass that
     * does not shows how much that matters. */
    bool contrary;
} ImplicitMethod;

Pass implicit_pass(const Inputs *inputs, const PassPlan *plan, const ImplicitMethod *method);

#endif
