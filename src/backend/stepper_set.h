/* One stepper for each distinct scheme, however many runs use it. */
#ifndef BACKEND_STEPPER_SET_H
#define BACKEND_STEPPER_SET_H

#include "backend/stepper.h"
#include "base/progress.h"

typedef struct {
    Scheme scheme;
    Stepper *stepper;
} SharedStepper;

/* Start from {0}. */
typedef struct {
    SharedStepper *items;
    size_t count;
} Steppers;

/* The stepper for a scheme that applies, made if it is new; the set owns it. As with stepper_new,
 * nothing else may be using the system. */
const Stepper *steppers_add(Steppers *steppers, System *system, const Scheme *scheme);

/* Compiles and loads them all, on up to `jobs` threads. */
Status steppers_load(const Steppers *steppers, int jobs, Progress progress, Error *err);

void steppers_free(Steppers *steppers);

#endif
