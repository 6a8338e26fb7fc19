/* Many short runs of a user's stepper in one child process, where stepper_run starts one each. */
#ifndef BACKEND_CONFINED_H
#define BACKEND_CONFINED_H

#include "backend/stepper.h"

/* Calls work(context, result) in a child whose output is discarded, and copies back the `size`
 * bytes of `result`. False if it crashed, exited, took over `seconds` or was interrupted. */
bool confine(void (*work)(const void *context, void *result), const void *context, void *result,
             size_t size, double seconds);

/* stepper_run with no observer, for use within such work only. */
void stepper_run_confined(const Stepper *stepper, const Problem *problem, Wide *final,
                          Outcome *outcome);

#endif
