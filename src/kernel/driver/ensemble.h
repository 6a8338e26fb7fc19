/* Takes a batch of members through the same fixed steps, one in each vector lane. Lanes never mix,
 * so a member that diverges just carries NaN to the end. One pack would leave the CPU waiting on
 * its own results, so up to PACKS of them take turns. */
#include "driver/setup.h"

#include "driver/guards.h"

#include "driver/lookout.h"

#ifdef FORCINGS /* one pack works out the forcing, and those after it use it again */
enum { PACKS = 32 / PACK_LANES };
#else
enum { PACKS = DIM <= 4 ? 2 : 1 };
#endif

typedef struct {
    Setup setup;
    struct Memory memory;
    RunState run;
    real z[DIM], changes[QUANTITIES];
    GuardValues guards;
    FiringLookout lookout;
    mask singular, unsolved;
    size_t first, count; /* their places in the batch, and its size */
} LaneMembers;

/* The lanes past the batch's end repeat its last member. */
INLINE void load_members(LaneMembers *members, Job *job, const Batch *batch, size_t first, scalar t)
{
    real values[PARAMETERS + DIM];
    for (size_t lane = 0; lane < PACK_LANES; lane++) {
        size_t member = first + lane < batch->count ? first + lane : batch->count - 1;
        for (int i = 0; i < PARAMETERS + DIM; i++)
            values[i][lane] = batch->values[member * (PARAMETERS + DIM) + i];
    }
    memset(members, 0, sizeof *members);
    take_tables(job);
    set_up(&members->setup, values, t, values + PARAMETERS, members->z);
    read_guards(&members->guards, &members->setup, t, members->z);
    if (RECORDINGS && batch->look) {
        start_lookout(&members->lookout, &members->setup, t, members->z);
        members->lookout.wake = wakes_of(batch, first);
    }
    members->run.job = job;
    members->first = first;
    members->count = batch->count;
}

INLINE void watch_members(LaneMembers *members, scalar from_t, const real from[DIM], scalar t)
{
    mask suspect = step_is_suspect(&members->guards, &members->setup, t, members->z) &
                   is_finite(members->z) & (members->singular == 0);
    if (__builtin_expect(!REAL(any)(suspect), 1))
        return;
    StepEnds ends = step_ends(from_t, from, t, members->z);
    Setup setup = members->setup;
    mask singular = members->singular;
    for (size_t lane = 0; lane < PACK_LANES && members->first + lane < members->count; lane++)
        if (suspect[lane] &&
            passed_pole(members->run.job, &setup, &ends, lane, members->first + lane))
            singular[lane] = -1;
    members->singular = singular;
}

INLINE void look_out(LaneMembers *members, const Batch *batch, scalar from_t, const real from[DIM],
                     scalar t)
{
    mask due = step_may_fire(&members->lookout, &members->setup, t, t - from_t, members->z) &
               is_finite(members->z) & (members->singular == 0);
    if (__builtin_expect(!REAL(any)(due), 1))
        return;
    StepEnds ends = step_ends(from_t, from, t, members->z);
    Setup setup = members->setup;
    show_steps(batch, &setup, &ends, &due, members->first);
    members->lookout.wake = wakes_of(batch, members->first);
}

#ifdef FORCINGS
#ifndef STAGES
#define STAGES 4 /* the most evaluations that a stepper without a tableau makes */
#endif

INLINE bool have_same_forcing(const Setup *a, const Setup *b)
{
    for (int i = 0; i < PARAMETERS; i++)
        if (FORCING_USES(i) && REAL(any)((mask)a->parameters[i] != (mask)b->parameters[i]))
            return false;
    return true;
}
#endif

INLINE void step_members(LaneMembers *members, const Batch *batch, const StepGrid *grid, uint64_t n)
{
    RunState *run = &members->run;
    run->constants = members->setup.constants;
    run->memory = &members->memory;
    run->fresh = n == 0;
    real before[DIM];
    copy_state(before, members->z);
    step(run, grid_time(grid, n), grid_step(grid, n), members->z);
    if (IMPLICIT) {
        /* Spoil a member whose solve has failed, or it would hold up every later solve. */
        members->unsolved |= run->unsolved & is_finite(before) & (members->singular == 0);
        EACH(i, DIM)
            members->z[i] = REAL(choose)(run->unsolved, REAL(of)(NAN), members->z[i]);
    }

    scalar t = grid_time(grid, n + 1);
    if (GUARD_COMPONENTS && run->job->has_pole)
        watch_members(members, grid_time(grid, n), before, t);
    if (RECORDINGS && batch->look)
        look_out(members, batch, grid_time(grid, n), before, t);
    if (batch->changes) {
        real y[DIM], values[QUANTITIES];
        state_of(&members->setup, t, members->z, y);
        quantities_of(&members->setup, t, y, values);
        for (int q = 0; q < QUANTITIES; q++) {
            real change = REAL(abs)(values[q] - members->setup.quantities[q]);
            members->changes[q] = REAL(max)(members->changes[q], change);
        }
    }
}

INLINE void store_members(const LaneMembers *members, Job *job, const Batch *batch, size_t first,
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
        for (int i = 0; RECORDINGS && batch->look && i < DIM; i++) {
            batch->extents[2 * member * DIM + i] = members->lookout.low[i][lane];
            batch->extents[(2 * member + 1) * DIM + i] = members->lookout.high[i][lane];
        }
        for (int q = 0; batch->changes && q < QUANTITIES; q++)
            batch->changes[member * QUANTITIES + q] = members->changes[q][lane];
        job->counts.evaluations += (double)members->run.evaluations[lane];
    }
}

static void run_batch(Job *job, const Batch *given)
{
    const Batch own = *given, *batch = &own; /* so that its members can stay in registers */
    const StepGrid grid = grid_of(job);
    LaneMembers packs[PACKS];
    const size_t count = (batch->count + PACK_LANES - 1) / PACK_LANES;
    for (size_t p = 0; p < count; p++)
        load_members(&packs[p], job, batch, p * PACK_LANES, grid.start);
#ifdef FORCINGS
    real forcing[STAGES * FORCINGS];
    for (size_t p = 1; p < count; p++)
        packs[p].run.follows = have_same_forcing(&packs[p].setup, &packs[p - 1].setup);
#endif

    job->ending = END_DONE;
    uint64_t n = 0;
    for (uint64_t granted = job->granted; n < grid.count && job->ending == END_DONE;) {
        for (uint64_t stop = grid.count - n < granted ? grid.count : n + granted; n < stop; n++)
            for (size_t p = 0; p < count; p++) {
#ifdef FORCINGS
                packs[p].run.forcing = forcing;
#endif
                step_members(&packs[p], batch, &grid, n);
            }
        if (n < grid.count && (granted = job->poll(job->host)) == 0)
            job->ending = END_STOPPED;
    }

    job->t_reached = grid_time(&grid, n);
    job->counts = (Counts){.steps = n * batch->count};
    for (size_t p = 0; p < count; p++)
        store_members(&packs[p], job, batch, p * PACK_LANES, job->t_reached);
}

static void run_member(Job *job)
{
    double values[PARAMETERS + DIM], final[DIM];
    for (size_t i = 0; i < PARAMETERS + DIM; i++)
        values[i] = job->values[3 * i];
    Ending ending;
    run_batch(job, &(Batch){.count = 1, .values = values, .final = final, .endings = &ending});
    job->ending = ending;
    for (size_t i = 0; i < (size_t)3 * DIM; i++)
        job->final[i] = i % 3 ? 0 : final[i / 3];
}

__attribute__((visibility("default"))) const Kernel pendulab_kernel = {
    .run_batch = run_batch,
    .batch_size = (size_t)PACKS * PACK_LANES,
    .run_member = RECORDINGS ? run_member : NULL,
};
