/* What passes between the program and a compiled kernel. A number that must keep its precision
 * crosses as three doubles that add up to it. */
#ifndef KERNEL_ABI_H
#define KERNEL_ABI_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef enum {
    END_DONE,
    END_NOT_FINITE,
    END_SINGULAR,
    END_UNSOLVED,
    END_UNPROJECTED,
    END_STEP_UNDERFLOW,
    END_CRAWLING,
    END_CHATTERING,
    END_STEP_LIMIT,
    END_LIBRARY,
    END_STOPPED,
    END_COUNT
} Ending;

/* A recorded row is these columns and then the states. */
enum { COLUMN_TIME, COLUMN_ENERGY, COLUMN_ENERGY_CHANGE, COLUMN_KINETIC, COLUMN_STATE };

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

typedef struct {
    uint64_t steps, rejected, evaluations, jacobians, crossings;
} Counts;

typedef struct {
    const double *values; /* three doubles each: the parameters, then the initial state */
    double start[3], end[3];
    double dt[3], last_dt[3];
    uint64_t step_count;
    double tolerance, abs_tolerance;
    uint64_t step_limit;
    void *scratch; /* Kernel.scratch_bytes, uninitialised */
    const Library *library;

    void *host;
    /* Gives the number of steps to take before asking again, or 0 to stop. */
    uint64_t (*poll)(void *host);
    double *rows; /* NULL records nothing */
    size_t row_capacity;
    void (*flush)(void *host, size_t row_count);

    double *final; /* out: three doubles for each state */
    Ending ending;
    int library_code;
    double t_reached;
    Counts counts;
} Job;

/* Members of an ensemble, at most Kernel.batch_size. Every number here is one double. */
typedef struct {
    size_t count;
    const double *values;
    double *final;
    double *energy_change; /* NULL skips the energy */
    Ending *endings;
} Batch;

/* Exported as `pendulab_kernel`. It has either `run` or `run_batch`. */
typedef struct {
    void (*run)(Job *job);
    void (*run_batch)(Job *job, const Batch *batch);
    size_t batch_size, scratch_bytes;
} Kernel;

/* Steps before the first poll: few enough for a slow system, and free for a short run. */
enum { FIRST_POLL = 32 };

#endif
