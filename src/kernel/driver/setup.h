/* What both drivers share: starting a run, and reading its state and quantities. */
#ifndef KERNEL_DRIVER_SETUP_H
#define KERNEL_DRIVER_SETUP_H

#ifndef STEPPER_MEMORY
struct Memory {
    char nothing;
};
#endif
#ifndef SCRATCH_BYTES
#define SCRATCH_BYTES 0
#endif

/* A kernel of a system's sliding form (model/sliding/sliding.h) has modes, and events that set
 * them. Its rows show neither. The system's own kernel then CAN_SLIDE: it gives up where it would.
 */
#ifndef SLIDING_MODES
#define SLIDING_MODES 0
#define SLIDING_EVENT(e) false
#define ROWS_HAVE_EVENTS (EVENTS > 0)
#endif
#ifndef CAN_SLIDE
#define CAN_SLIDE false
#endif

/* What stays fixed along a run, or from one event to the next. */
typedef struct {
    real parameters[PARAMETERS + 1 + SLIDING_MODES]; /* as the stepper has them; the gain; modes */
    real constants[AT_LEAST_ONE(CONSTANTS)];
    measure quantity_constants[AT_LEAST_ONE(QUANTITY_CONSTANTS)];
    measure quantities[QUANTITIES]; /* at the start */
    real gain;                      /* the job's, given before set_up */
} Setup;

INLINE scalar from_parts(const double parts[3])
{
    return (scalar)NUMBER(parts[0], parts[1], parts[2]);
}

/* The system's state y from the stepper's z, which has momenta in a canonical kernel, and minus
 * the velocities in a mirrored one. */
INLINE void state_of(const Setup *setup, real t, const real z[DIM], real y[DIM])
{
#if CANONICAL || MIRRORED
    real copy[DIM]; /* so that z can stay in registers */
    copy_state(copy, z);
    model_to_state(setup->constants, NULL, t, copy, NULL, y);
    EACH(i, MIRRORED ? DIM : 0)
        y[i] += 0; /* so that a state at rest is 0, and not -0 */
#else
    (void)setup, (void)t;
    copy_state(y, z);
#endif
}

INLINE void quantities_of(const Setup *setup, real t, const real y[DIM], measure out[QUANTITIES])
{
    measure state[DIM];
    EACH(i, DIM)
        state[i] = y[i];
    model_quantities(setup->quantity_constants, NULL, t, state, NULL, out);
}

/* Call it before any of the system's functions. */
INLINE void take_tables(const Job *job)
{
#ifdef USES_TABLES
    pendulab_tables = job->tables;
#endif
    (void)job;
}

INLINE void derive_constants(Setup *setup)
{
    measure used[AT_LEAST_ONE(PARAMETERS)] = {0};
    for (int i = 0; i < PARAMETERS; i++)
        used[i] = setup->parameters[i];
    model_constants(NULL, NULL, REAL(of)(0), setup->parameters, NULL, setup->constants);
    model_quantity_constants(NULL, NULL, MEASURE(of)(0), used, NULL, setup->quantity_constants);
}

/* The inverse of state_of. */
INLINE void stepped_of(const Setup *setup, real t, const real y[DIM], real z[DIM])
{
#if CANONICAL || MIRRORED
    real converted[DIM];
    model_from_state(setup->constants, NULL, t, y, NULL, converted);
    copy_state(z, converted);
#else
    (void)setup, (void)t;
    copy_state(z, y);
#endif
}

/* Fills `setup`, and z from the initial state y. */
INLINE void set_up(Setup *setup, const measure *parameters, real t, const real y[DIM], real z[DIM])
{
    for (int i = 0; i < PARAMETERS; i++)
        setup->parameters[i] = (real)parameters[i];
    setup->parameters[PARAMETERS] = setup->gain;
    derive_constants(setup);
    stepped_of(setup, t, y, z);
    quantities_of(setup, t, y, setup->quantities);
}

/* The grid of a fixed-step run: t = start + n dt, never a running sum. */
typedef struct {
    scalar start, end, dt, last_dt;
    uint64_t count;
} StepGrid;

INLINE StepGrid grid_of(const Job *job)
{
    return (StepGrid){from_parts(job->start), from_parts(job->end), from_parts(job->dt),
                      from_parts(job->last_dt), job->step_count};
}

INLINE scalar grid_time(const StepGrid *grid, uint64_t n)
{
    return n == grid->count ? grid->end : grid->start + (scalar)(int64_t)n * grid->dt;
}

INLINE scalar grid_step(const StepGrid *grid, uint64_t n)
{
    return n + 1 == grid->count ? grid->last_dt : grid->dt;
}

#endif
