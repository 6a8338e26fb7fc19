/* Runs a user's stepper in a child process, so that a crash or a hang costs only its own run. */
#ifndef BACKEND_ISOLATE_H
#define BACKEND_ISOLATE_H

#include "backend/stepper.h"

/* As stepper_run. */
void run_isolated(const Stepper *stepper, const Problem *problem, const Observer *observer,
                  Wide *final, Outcome *outcome);

#endif
