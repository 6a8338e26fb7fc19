/* One stepper for each distinct scheme, however many runs use it. */
#ifndef BACKEND_STEPPER_SET_H
#define BACKEND_STEPPER_SET_H

#include "backend/stepper.h"
#include "base/progress.h"

typedef struct {
    Scheme scheme;
    Stepper *stepper;
    bool may_draft;
    double evaluations; /* made while it might be a draft */
} SharedStepper;

/* Start from {0}. */
typedef struct {
    SharedStepper *items;
    size_t count;
} Steppers;

/* The stepper for a scheme that applies, made if it is new; the set owns it. As with stepper_new,
 * nothing else may be using the system. */
const Stepper *steppers_add(Steppers *steppers, System *system, const Scheme *scheme);
/* The same, for one that may never be timed: it is loaded by stepper_load_draft. */
const Stepper *steppers_add_draft(Steppers *steppers, System *system, const Scheme *scheme);

/* Compiles and loads them all, on up to `jobs` threads. */
Status steppers_load(const Steppers *steppers, int jobs, Progress progress, Error *err);

/* Before a run of at least so many evaluations, replaces a stepper's draft if tuning would pay for
 * itself, as it always does for infinitely many. The runs that were counted are taken as a sign of
 * more to come. While a stepper may be a draft, it is for one thread at a time. */
Status steppers_prepare(const Steppers *steppers, const Stepper *stepper, double evaluations,
                        Error *err);
void steppers_count(const Steppers *steppers, const Stepper *stepper, double evaluations);

void steppers_free(Steppers *steppers);

#endif
