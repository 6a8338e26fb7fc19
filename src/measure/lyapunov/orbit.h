/* A run whose exponents are sought, and what a first pass over its rows shows. */
#ifndef MEASURE_LYAPUNOV_ORBIT_H
#define MEASURE_LYAPUNOV_ORBIT_H

#include "backend/stepper.h"

/* Borrows everything. */
typedef struct {
    const System *system;
    const Scheme *scheme;
    const Stepper *stepper;
    const Stepper *in_double; /* of the same scheme in double precision, for the nearby runs */
    Problem problem;
} Orbit;

/* One of the numbers in which nearby runs differ: a state, or a parameter that an event sets. */
typedef struct {
    size_t place;     /* in a row */
    double scale;     /* in which differences are measured, so that units do not matter */
    double late_span; /* its range over the last quarter of the run */
} OrbitAxis;

typedef struct {
    Outcome outcome;
    OrbitAxis *axes; /* the states first */
    size_t axis_count;
    double steps;
    double time_scale; /* in which the quickest state could cross its scale */
    double turns;      /* the most turning points that any state has */
    double swelling;   /* the logarithm of the most that a state's range grows in the second half */
    bool steps_over_jump; /* it ignores an event or a jump in the force that a state brings on */
} OrbitSurvey;

/* Whether neither the equations nor an event that acts uses the time. */
bool is_autonomous(const System *system);

/* Makes the run once. Thread-safe. */
OrbitSurvey orbit_survey_new(const Orbit *orbit);
void orbit_survey_free(OrbitSurvey *survey);

#endif
