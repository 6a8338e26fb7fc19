/* Two passes are two nearby motions, so the gap between them shows how such motions part. */
#ifndef REFERENCE_PARTING_H
#define REFERENCE_PARTING_H

#include "reference/pass.h"

/* Whether the passes are so far apart at the finer one's last mark that nothing more can be learnt
 * from comparing them. */
bool passes_have_parted(const Inputs *inputs, const Pass *coarse, const Pass *fine);

/* The rate at which the gap grew, per unit of time and against the ranges of the states, if it grew
 * exponentially while the motion went on; else NaN. */
double parting_rate(const Inputs *inputs, const Pass *coarse, const Pass *fine);

#endif
