/* How far two passes keep together, each state on its own scale. */
#ifndef REFERENCE_AGREEMENT_H
#define REFERENCE_AGREEMENT_H

#include "reference/pass.h"

typedef struct {
    double reach;
    bool parted; /* at the reach, or they met different ends */
    /* Why it goes no further, if they have not parted. */
    PassEnd end;
    /* By state, up to the reach: the largest gap, the gap in the last piece, the size that gaps
     * are held against, and what the finer pass's dense output cannot resolve. */
    double *gaps, *last_gaps, *scales, *resolutions;
} Agreement;

/* They part where a gap first passes `limit` times the state's size so far. */
Agreement agreement_new(const Inputs *inputs, const Pass *coarse, const Pass *fine, double limit);
void agreement_free(Agreement *agreement);

/* The size below which a pass has not held a state to its own scale, given the largest size of any
 * state so far. */
double least_scale(const Pass *pass, size_t state, double largest);

/* Copies the finer pass into the solution, up to the reach, with the cause of its end. A state's
 * uncertainty is `gap_share` of its gap, and its resolution. */
void solution_adopt(Solution *solution, const Inputs *inputs, const Agreement *agreement,
                    const Pass *fine, double gap_share);

#endif
