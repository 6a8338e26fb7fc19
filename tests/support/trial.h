/* One method on one system, straight through the backend. */
#ifndef TESTS_SUPPORT_TRIAL_H
#define TESTS_SUPPORT_TRIAL_H

#include "backend/stepper.h"

enum { TRIAL_SYMBOLS = 64 };

typedef struct {
    System *system;
    Stepper *stepper;
    Wide values[TRIAL_SYMBOLS]; /* the defaults, free to change */
    Wide *initial;              /* within `values` */
    Wide final[TRIAL_SYMBOLS];
    Outcome outcome;
    double energy_change; /* the largest, in the latest run */
    bool adaptive;
} Trial;

/* `system` is a built-in's name or a system's text. scheme.method is set from `method`, unless that
 * is NULL. */
Trial *trial_new(const char *system, const char *method, Scheme scheme);
void trial_free(Trial *trial);

/* `setting` is the step, or an adaptive scheme's tolerance. */
Problem trial_problem(const Trial *trial, double duration, double setting);
RunStatus trial_run(Trial *trial, double duration, double setting);

#endif
