/* What passes between the program and a compiled kernel. A number that must keep its precision
 * crosses as three doubles that add up to it. */
#ifndef KERNEL_ABI_H
#define KERNEL_ABI_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef enum {
    END_DONE,
    END_AT_EVENT, /* one that stops the run */
    END_NOT_FINITE,
    END_SINGULAR,
    END_UNSOLVED,
    END_UNPROJECTED,
    END_OFF_CONSTRAINTS,
    END_STEP_UNDERFLOW,
    END_CRAWLING,
    END_CHATTERING,
    END_UNDECIDED, /* it slides along several switches, in no single way */
    END_PILED_UP,
    END_SET_NOT_FINITE,
    END_STEP_LIMIT,
    END_LIBRARY,
    END_STOPPED,
    END_COUNT
} Ending;

/* Whether an event ended the run, at a known time. */
static inline bool ending_is_event(Ending ending)
{
    return ending == END_AT_EVENT || ending == END_PILED_UP || ending == END_SET_NOT_FINITE;
}

/* A row is the time, the states, and then for each quantity its value and its change since the
 * start. The change is formed before rounding to double. */
enum { ROW_TIME, ROW_STATE };
#define ROW_VALUE(dim, quantity) (ROW_STATE + (dim) + 2 * (quantity))
#define ROW_CHANGE(dim, quantity) (ROW_VALUE(dim, quantity) + 1)
/* If the system has events that set or stop, a row goes on. Each such firing adds a row at the time
 * of the one before, whose ROW_FIRED is 1 + the event's index in the system; in any other row that
 * is 0. Then come the held parameters, in the system's order. */
#define ROW_FIRED(dim, quantities) ROW_VALUE(dim, quantities)
#define ROW_HELD(dim, quantities) (ROW_FIRED(dim, quantities) + 1)

/* The system as GSL calls it. */
typedef struct {
    int (*rhs)(double t, const double *y, double *dydt, void *run);
    int (*jacobian)(double t, const double *y, double *dfdy, double *dfdt, void *run);
    void *run;
} Callbacks;

/* What the callbacks return for a slope that is not finite. GSL then tries a shorter step. */
enum { CALLBACK_NOT_FINITE = 1 };

/* A stepper that lives in the program. Its functions return 0, or the library's error code. */
typedef struct {
    void *self;
    void (*restart)(void *self, const Callbacks *system);
    int (*step)(void *self, double t, double h, double *y);
    int (*adapt)(void *self, double *t, double end, double *h, double *y, uint64_t *rejected);
} Library;

/* A run's work. Doubles count exactly to 2^53, and can be NaN for a run that was not made. */
typedef struct {
    double steps, rejected, evaluations, jacobians, crossings;
} Counts;

static inline void counts_add(Counts *total, const Counts *part)
{
    total->steps += part->steps;
    total->rejected += part->rejected;
    total->evaluations += part->evaluations;
    total->jacobians += part->jacobians;
    total->crossings += part->crossings;
}

typedef struct {
    const double *values; /* three doubles each: the parameters, then the initial state */
    double start[3], end[3];
    double dt[3], last_dt[3]; /* an adaptive run tries dt first, or chooses a step if that is 0 */
    uint64_t step_count;
    double tolerance, abs_tolerance;
    double solve_abs_tolerance; /* the same for an implicit solve, which a side step keeps */
    double max_step;            /* of an adaptive run; 0 for none */
    double gain;                /* Baumgarte's, which the equations take as one more parameter */
    uint64_t step_limit;
    bool aside;    /* a side step: no event fires, but those of sliding */
    void *scratch; /* Kernel.scratch_bytes, uninitialised */
    const Library *library;
    const struct PendulabRows *tables; /* the system's, by their numbers (table_rows.h) */
    /* For a kernel that compositions share: this one's `substeps`, and then its `substep_times`. */
    const double *substep_table;
    int substep_count;

    void *host;
    uint64_t granted; /* the steps to take before the first poll */
    /* Gives the number of steps to take before asking again, or 0 to stop. */
    uint64_t (*poll)(void *host);
    /* Whether a step meets a pole between two points, each a time and a state, for a member of the
     * batch (0 for a single run). NULL if they cannot. */
    bool (*has_pole)(void *host, size_t member, const double *from, const double *to);
    /* Puts the static variables of a kernel with a user's stepper back as they were loaded. */
    void (*forget)(void *host);
    double *rows; /* NULL records nothing */
    size_t row_capacity;
    void (*flush)(void *host, size_t row_count);

    double *final; /* out: three doubles for each state */
    Ending ending;
    int library_code;
    int ending_event; /* the index in the system of the one that an ending is due to */
    double *held;     /* if not NULL, each firing leaves the held parameters here */
    double t_reached;
    Counts counts;
} Job;

/* Members of an ensemble, at most Kernel.batch_size. Every number here is one double. */
typedef struct {
    size_t count;
    const double *values;
    double *final;
    double *changes; /* the largest of each quantity; NULL skips the quantities */
    Ending *endings;

    /* For events that only record; `look` is NULL if their firings are not wanted. It is shown a
     * member's step, by a time and a state at each end, if a trigger comes near 0 there or the step
     * ends at or past the member's wake. It gives the next wake. */
    double (*look)(void *host, size_t member, const double *from, const double *to);
    void *host;
    double *wakes;
    double *extents; /* out: each member's lowest states, and then its highest */
} Batch;

/* Exported as `pendulab_kernel`. It has either `run` or `run_batch`. */
typedef struct {
    void (*run)(Job *job);
    void (*run_batch)(Job *job, const Batch *batch);
    size_t batch_size, scratch_bytes;
    void (*run_member)(Job *job); /* beside run_batch: a batch of one, which shows no rows */
} Kernel;

#endif
