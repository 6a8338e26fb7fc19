/* Finds in a run's rows where the user's events fire. One that acts has left a row of its own. One
 * that only records is found by side steps, so the run never knows of it. Private to this folder.
 */
#ifndef BACKEND_FIRINGS_H
#define BACKEND_FIRINGS_H

#include "backend/stepper.h"
#include "expr/tape.h"

/* What is compiled once for a stepper. */
typedef struct {
    size_t *events, count; /* those that only record, by their indices in the system */
    Tape triggers;         /* of each: its trigger, that one's rate, and its rounding scale */
    Tape times;            /* of each: after, and every */
    Tape quantities;
} Recordings;

/* Adds to the system's graph. */
Recordings recordings_new(System *system);
void recordings_free(Recordings *recordings);

typedef struct FiringFinder FiringFinder;

/* Borrows all three. With itself as the context, it is an observer of the run, which passes the
 * rows on to `observer`, and tells it of each firing. */
FiringFinder *firing_finder_new(const Stepper *stepper, const Problem *problem,
                                const Observer *observer);
void firing_finder_see(void *context, const double *rows, size_t count);
/* In place of that, if no event acts: Batch.look, for one member. The first step has no length, and
 * the observer is shown no rows. */
double firing_finder_look(FiringFinder *finder, const double *from, const double *to);
/* Call it after the last row. Frees the finder, and gives false if it had to miss some firings. */
bool firing_finder_finish(FiringFinder *finder);

#endif
