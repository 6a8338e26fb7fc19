/* A system and a scheme, compiled into something that runs. */
#ifndef BACKEND_STEPPER_H
#define BACKEND_STEPPER_H

#include <stdint.h>

#include "backend/scheme.h"
#include "base/run_status.h"
#include "base/wide.h"

typedef struct Stepper Stepper;

/* Writes the kernel's source, which may add to the system's graph: one thread at a time. The
 * scheme must apply. Borrows `system` and the method. The caller frees the result. */
Stepper *stepper_new(System *system, const Scheme *scheme);
/* Compiles the kernel, or takes it from the cache. Different steppers may load in parallel.
 * BAD_INPUT, with the compiler's words, if a user's stepper does not compile; FAILED, with what
 * to install, if there is no compiler. */
Status stepper_load(Stepper *stepper, Error *err);
void stepper_free(Stepper *stepper); /* Accepts NULL. */

/* Times are in the system's unit, but for time_limit. */
typedef struct {
    const Wide *values; /* the parameters, then the initial state */
    Wide start;         /* the time of the initial state */
    Wide duration, dt;  /* dt is for fixed steps; with both negative, the run goes backwards */
    double tolerance, abs_tolerance; /* for adaptive schemes */
    double time_limit;               /* wall-clock seconds for each repeat; 0 for none */
    uint64_t step_limit;             /* attempts, past which the run has failed; 0 for none */
    uint64_t repeats;                /* for timing; 0 means 1 */
} Problem;

/* A row is these columns and then the states. The energies are NaN where the system has none.
 * ROW_ENERGY_CHANGE is E - E(start), formed before rounding to double. */
enum { ROW_TIME, ROW_ENERGY, ROW_ENERGY_CHANGE, ROW_KINETIC, ROW_STATE };

/* Is shown the start and every accepted step, in order and in blocks. It cannot change the run. */
typedef struct {
    void (*see)(void *context, const double *rows, size_t count);
    void *context;
} Observer;

typedef struct {
    RunStatus status;
    char note[256]; /* why, unless RUN_OK */
    double t_reached;
    uint64_t steps, rejected, evaluations, jacobians, events;
    double seconds; /* of one repeat, on average; a fair figure only without an observer */
} Outcome;

/* Fills final[dim] with the last finite state. `observer` may be NULL. Thread-safe. An interrupt
 * ends the run as RUN_TIMED_OUT, so check interrupted() before keeping the outcome. */
void stepper_run(const Stepper *stepper, const Problem *problem, const Observer *observer,
                 Wide *final, Outcome *outcome);

/* Many starts of one problem, whose own `values` are not used. Arrays are by member. */
typedef struct {
    size_t count;
    const double *values; /* count * (parameter_count + dim) */
    double *final;        /* count * dim */
    RunStatus *status;
    double *energy_change; /* the largest |E - E(start)|; NULL skips the energy, as timing needs */
} Members;

/* Runs on the calling thread; a member's result does not depend on its neighbours, and the time
 * limit is for all of them together. `total` gets the summed counts and seconds, and the note of
 * the first member that is not RUN_OK. */
void stepper_run_members(const Stepper *stepper, const Problem *problem, const Members *members,
                         Outcome *total);

#endif
