/* A system and a scheme, compiled into something that runs. */
#ifndef BACKEND_STEPPER_H
#define BACKEND_STEPPER_H

#include <stdint.h>

#include "backend/precompile.h"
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
/* The same, but unless the tuned kernel is at hand it takes a draft, which compiles in a fraction
 * of the time. That gives the same results more slowly, and must not be timed. A later stepper_load
 * replaces it, while no run is using it. */
Status stepper_load_draft(Stepper *stepper, Error *err);
/* Adds the kernels that one of those two would load. */
void stepper_list_kernels(const Stepper *stepper, bool may_draft, WantedKernels *wanted);
bool stepper_is_draft(const Stepper *stepper);
void stepper_free(Stepper *stepper); /* Accepts NULL. */

/* Times are elapsed ones, as in the system (model/elapsed.h). They are in its unit, but for
 * time_limit. */
typedef struct {
    const Wide *values; /* the parameters, then the initial state */
    Wide start;         /* the time of the initial state */
    Wide duration, dt;  /* dt is for fixed steps; with both negative, the run goes backwards */
    double tolerance, abs_tolerance; /* for adaptive schemes */
    double max_step;                 /* the same; 0 for none */
    double time_limit;               /* wall-clock seconds for each repeat; 0 for none */
    uint64_t step_limit;             /* attempts, past which the run has failed; 0 for none */
    uint64_t repeats;                /* for timing; 0 means 1 */
    bool aside;                      /* it goes on from a row of a run, and no event fires */
} Problem;

/* The numbers in one of a system's rows, whose layout kernel/abi.h gives. */
static inline size_t row_width(const System *system)
{
    return system->events_act ? ROW_HELD(system->dim, system->quantity_count) + system->held_count
                              : ROW_VALUE(system->dim, system->quantity_count);
}

/* The index of the event that has just acted, if this is the row after one; else -1. */
static inline int row_event(const System *system, const double *row)
{
    return system->events_act ? (int)row[ROW_FIRED(system->dim, system->quantity_count)] - 1 : -1;
}

/* Puts a row's held parameters in their places among `parameters`, and leaves the others. */
static inline void row_parameters(const System *system, const double *row, double *parameters)
{
    for (size_t i = 0, k = 0; k < system->held_count; i++)
        if (system->symbols[i].held)
            parameters[i] = row[ROW_HELD(system->dim, system->quantity_count) + k++];
}

/* Is shown the start and every accepted step, in order and in blocks. It cannot change the run. */
typedef struct {
    void (*see)(void *context, const double *rows, size_t count);
    void *context;
    /* If not NULL, it is told of each firing of a user's event, in order, by the event's index in
     * the system. The row has the time, the state and the quantities' values, before any set. */
    void (*fired)(void *context, size_t event, const double *row);
} Observer;

/* Where `zero` is 0, the rate of `state` grows without bound. */
typedef struct {
    Expr zero;
    int state; /* -1 if there is no pole */
} Pole;

typedef struct {
    RunStatus status;
    Ending ending;
    Pole pole;           /* for END_SINGULAR */
    char note[256];      /* why it ended early, if it did */
    bool missed_firings; /* of events that only record: there were too many to follow */
    bool forgot;         /* a user's stepper kept a history, and lost it to a restart */
    bool slid;           /* it stuck to a switch, and so took the system's sliding form */
    double t_reached;
    Counts counts;
    double seconds; /* of one repeat, on average; a fair figure only without an observer */
} Outcome;

/* Fills final[dim] with the last finite state. `observer` may be NULL. Thread-safe. An interrupt
 * ends the run as RUN_TIMED_OUT, so check interrupted() before keeping the outcome. */
void stepper_run(const Stepper *stepper, const Problem *problem, const Observer *observer,
                 Wide *final, Outcome *outcome);

/* The same without an observer, for timing: if another thread took turns on the core, the
 * outcome's seconds leave those out. They cannot for a user's stepper, which is another process. */
void stepper_time(const Stepper *stepper, const Problem *problem, Wide *final, Outcome *outcome);

/* The times, steps and tolerances that the kernel is given for a problem. Its pointers are void. */
Job stepper_job(const Stepper *stepper, const Problem *problem);
/* Why a run ends so. It stops short of the name of an event, or of a library's own reason. */
const char *ending_cause(Ending ending);

/* Many starts of one problem, whose own `values` are not used. Arrays are by member. */
typedef struct {
    size_t count;
    const double *values; /* count * (parameter_count + dim) */
    double *final;        /* count * dim */
    RunStatus *status;
    /* count * quantity_count: the largest |Q - Q(start)|. NULL skips them, as timing needs. */
    double *changes;
    const Observer *observer; /* by member, in a system with events; or NULL. See lane_firings.h */
} Members;

/* Runs on the calling thread; a member's result does not depend on its neighbours, and the time
 * limit is for all of them together. `total` gets the summed counts and seconds, and the note of
 * the first member that is not RUN_OK. */
void stepper_run_members(const Stepper *stepper, const Problem *problem, const Members *members,
                         Outcome *total);

#endif
