/* What both drivers share: starting a run, and reading its state and energy. */
#ifndef KERNEL_SETUP_H
#define KERNEL_SETUP_H

#ifndef STEPPER_MEMORY
struct Memory {
    char nothing;
};
#endif
#ifndef SCRATCH_BYTES
#define SCRATCH_BYTES 0
#endif

enum { ENERGY_TOTAL, ENERGY_KINETIC, ENERGY_COUNT };

/* What stays fixed along a run. */
typedef struct {
    real constants[AT_LEAST_ONE(CONSTANTS)];
    measure energy_constants[AT_LEAST_ONE(ENERGY_CONSTANTS)];
    real guards[AT_LEAST_ONE(GUARDS)]; /* at the start */
    measure energy;                    /* at the start */
} Setup;

INLINE scalar from_parts(const double parts[3])
{
    return (scalar)NUMBER(parts[0], parts[1], parts[2]);
}

/* The system's state y from the stepper's z, which has momenta in a canonical kernel. */
INLINE void state_of(const Setup *setup, scalar t, const real z[DIM], real y[DIM])
{
#if CANONICAL
    real copy[DIM]; /* so that z can stay in registers */
    copy_state(copy, z);
    model_to_state(setup->constants, NULL, REAL(of)(t), copy, NULL, y);
#else
    (void)setup, (void)t;
    copy_state(y, z);
#endif
}

INLINE void energies_of(const Setup *setup, scalar t, const real y[DIM], measure out[ENERGY_COUNT])
{
    measure state[DIM];
    EACH(i, DIM)
        state[i] = y[i];
    out[ENERGY_TOTAL] = out[ENERGY_KINETIC] = MEASURE(of)(NAN); /* unless the system has them */
    model_energy(setup->energy_constants, NULL, MEASURE(of)(t), state, NULL, out);
}

/* Fills `setup`, and z from the initial state y. */
INLINE void set_up(Setup *setup, const measure *parameters, scalar t, const real y[DIM],
                   real z[DIM])
{
    real rounded[AT_LEAST_ONE(PARAMETERS)] = {0};
    measure used[AT_LEAST_ONE(PARAMETERS)] = {0}; /* the energy of the system that is stepped */
    for (int i = 0; i < PARAMETERS; i++)
        used[i] = rounded[i] = (real)parameters[i];
    model_constants(NULL, NULL, REAL(of)(t), rounded, NULL, setup->constants);
    model_energy_constants(NULL, NULL, MEASURE(of)(t), used, NULL, setup->energy_constants);
#if CANONICAL
    real converted[DIM];
    model_from_state(setup->constants, NULL, REAL(of)(t), y, NULL, converted);
    copy_state(z, converted);
#else
    copy_state(z, y);
#endif
    model_guards(setup->constants, NULL, REAL(of)(t), z, NULL, setup->guards);
    measure energies[ENERGY_COUNT];
    energies_of(setup, t, y, energies);
    setup->energy = energies[ENERGY_TOTAL];
}

/* A guard is a factor of something that the system divides by. If one has changed its sign, the
 * run has stepped over a singularity, however finite its numbers look. */
INLINE mask passed_singularity(const Setup *setup, scalar t, const real z[DIM])
{
    real guards[AT_LEAST_ONE(GUARDS)];
    model_guards(setup->constants, NULL, REAL(of)(t), z, NULL, guards);
    mask passed = REAL(of)(0) != 0;
    EACH(i, GUARDS)
        passed |= guards[i] * setup->guards[i] < 0;
    return passed;
}

/* The grid of a fixed-step run: t = start + n dt, never a running sum. */
typedef struct {
    scalar start, end, dt, last_dt;
    uint64_t count;
} Grid;

INLINE Grid grid_of(const Job *job)
{
    return (Grid){from_parts(job->start), from_parts(job->end), from_parts(job->dt),
                  from_parts(job->last_dt), job->step_count};
}

INLINE scalar grid_time(const Grid *grid, uint64_t n)
{
    return n == grid->count ? grid->end : grid->start + (scalar)(int64_t)n * grid->dt;
}

INLINE scalar grid_step(const Grid *grid, uint64_t n)
{
    return n + 1 == grid->count ? grid->last_dt : grid->dt;
}

#endif
