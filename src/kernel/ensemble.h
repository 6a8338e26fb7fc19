/* Takes a batch of members through the same fixed steps, one in each vector lane. Lanes never mix,
 * so a member that diverges just carries NaN to the end. One pack would leave the CPU waiting on
 * its own results, so PACKS of them take turns. */
#include "setup.h"

#ifndef PACKS
#define PACKS (DIM <= 4 ? 2 : 1)
#endif

typedef struct {
    Setup setup;
    struct Memory memory;
    Run run;
    real z[DIM], energy_change;
    mask singular, unsolved;
} Members;

/* The lanes past the batch's end repeat its last member. */
INLINE void load_members(Members *members, Job *job, const Batch *batch, size_t first, scalar t)
{
    real values[PARAMETERS + DIM];
    for (size_t lane = 0; lane < PACK_LANES; lane++) {
        size_t member = first + lane < batch->count ? first + lane : batch->count - 1;
        for (int i = 0; i < PARAMETERS + DIM; i++)
            values[i][lane] = batch->values[member * (PARAMETERS + DIM) + i];
    }
    memset(members, 0, sizeof *members);
    set_up(&members->setup, values, t, values + PARAMETERS, members->z);
    members->run.job = job;
}

INLINE void step_members(Members *members, const Grid *grid, uint64_t n, bool with_energy)
{
    Run *run = &members->run;
    run->constants = members->setup.constants;
    run->memory = &members->memory;
    run->fresh = n == 0;
#ifdef KERNEL_ITERATION_H
    mask was_finite = is_finite(members->z);
#endif
    step(run, grid_time(grid, n), grid_step(grid, n), members->z);
#ifdef KERNEL_ITERATION_H
    /* Spoil a member whose solve has failed, or it would hold up every later solve. */
    members->unsolved |= run->unsolved & was_finite & (members->singular == 0);
    EACH(i, DIM)
        members->z[i] = REAL(choose)(run->unsolved, REAL(of)(NAN), members->z[i]);
#endif

    scalar t = grid_time(grid, n + 1);
    if (GUARDS)
        members->singular |=
            passed_singularity(&members->setup, t, members->z) & is_finite(members->z);
    if (with_energy) {
        real y[DIM], energies[ENERGY_COUNT];
        state_of(&members->setup, t, members->z, y);
        energies_of(&members->setup, t, y, energies);
        real change = REAL(abs)(energies[ENERGY_TOTAL] - members->setup.energy);
        members->energy_change = REAL(max)(members->energy_change, change);
    }
}

INLINE void store_members(const Members *members, Job *job, const Batch *batch, size_t first,
                          scalar t)
{
    real y[DIM];
    state_of(&members->setup, t, members->z, y);
    mask finite = is_finite(members->z);
    for (size_t lane = 0; lane < PACK_LANES && first + lane < batch->count; lane++) {
        size_t member = first + lane;
        batch->endings[member] = members->singular[lane]   ? END_SINGULAR
                                 : members->unsolved[lane] ? END_UNSOLVED
                                 : !finite[lane]           ? END_NOT_FINITE
                                                           : job->ending;
        for (int i = 0; i < DIM; i++)
            batch->final[member * DIM + i] = y[i][lane];
        if (batch->energy_change)
            batch->energy_change[member] = members->energy_change[lane];
        job->counts.evaluations += (uint64_t)members->run.evaluations[lane];
    }
}

static void run_batch(Job *job, const Batch *batch)
{
    const Grid grid = grid_of(job);
    const bool with_energy = batch->energy_change != NULL;
    Members packs[PACKS];
    UNROLLED_FOR(size_t p = 0; p < PACKS; p++)
        load_members(&packs[p], job, batch, p * PACK_LANES, grid.start);

    job->ending = END_DONE;
    uint64_t n = 0;
    for (uint64_t granted = FIRST_POLL; n < grid.count && job->ending == END_DONE;) {
        for (uint64_t stop = grid.count - n < granted ? grid.count : n + granted; n < stop; n++)
            UNROLLED_FOR(size_t p = 0; p < PACKS; p++)
                step_members(&packs[p], &grid, n, with_energy);
        if (n < grid.count && (granted = job->poll(job->host)) == 0)
            job->ending = END_STOPPED;
    }

    job->t_reached = grid_time(&grid, n);
    job->counts = (Counts){.steps = n * batch->count};
    UNROLLED_FOR(size_t p = 0; p < PACKS; p++)
        store_members(&packs[p], job, batch, p * PACK_LANES, job->t_reached);
}

__attribute__((visibility("default"))) const Kernel pendulab_kernel = {
    .run_batch = run_batch,
    .batch_size = (size_t)PACKS * PACK_LANES,
};
