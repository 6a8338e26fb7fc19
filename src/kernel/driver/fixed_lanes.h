/* Takes members through the same fixed steps. One that diverges just carries NaN to the end. One
 * pack would leave the CPU waiting on its own results, so up to PACKS of them take turns. */

#ifdef FORCINGS /* one pack works out the forcing, and those after it use it again */
enum { PACKS = 32 / PACK_LANES };
#else
enum { PACKS = DIM <= 4 ? 4 : 1 };
#endif
enum { BATCH_SIZE = PACKS * PACK_LANES };

typedef struct {
    LaneMembers members;
    RunState run;
    mask singular, unsolved;
    LanePlaces places;
} FixedLanes;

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

INLINE void step_lanes(FixedLanes *lanes, const Batch *batch, const StepGrid *grid, uint64_t n)
{
    LaneMembers *members = &lanes->members;
    RunState *run = &lanes->run;
    run->constants = members->setup.constants;
    run->memory = &members->memory;
    run->fresh = n == 0;
    real before[DIM];
    copy_state(before, members->z);
    step(run, grid_time(grid, n), grid_step(grid, n), members->z);
    if (IMPLICIT) {
        /* Spoil a member whose solve has failed, or it would hold up every later solve. */
        lanes->unsolved |= run->unsolved & is_finite(before) & ~lanes->singular;
        EACH(i, DIM)
            members->z[i] = WHERE(run->unsolved, NAN, members->z[i]);
    }

    const real times[2] = {SPREAD(grid_time(grid, n)), SPREAD(grid_time(grid, n + 1))};
    if (GUARD_COMPONENTS && run->job->has_pole)
        lanes->singular |=
            watch_members(members, lanes->places, run->job,
                          is_finite(members->z) & ~lanes->singular, times[0], before, times[1]);
    if (RECORDINGS && batch->look)
        look_out(members, lanes->places, batch, is_finite(members->z) & ~lanes->singular, times[0],
                 before, times[1]);
    if (batch->changes)
        note_changes(members, times[1]);
}

INLINE void store_lanes(const FixedLanes *lanes, Job *job, const Batch *batch)
{
    mask finite = is_finite(lanes->members.z);
    for (size_t lane = 0; lane < PACK_LANES && lanes->places[lane] != NO_MEMBER; lane++) {
        Ending ending = lanes->singular[lane]   ? END_SINGULAR
                        : lanes->unsolved[lane] ? END_UNSOLVED
                        : !finite[lane]         ? END_NOT_FINITE
                                                : job->ending;
        store_member(&lanes->members, SPREAD(job->t_reached), lane, batch, lanes->places[lane],
                     ending);
        job->counts.evaluations += (double)lanes->run.evaluations[lane];
    }
}

static void run_batch(Job *job, const Batch *given)
{
    const Batch own = *given, *batch = &own; /* so that its members can stay in registers */
    const StepGrid grid = grid_of(job);
    FixedLanes packs[PACKS], *const end = packs + (batch->count + PACK_LANES - 1) / PACK_LANES;
    take_tables(job);
    for (FixedLanes *lanes = packs; lanes < end; lanes++) {
        *lanes = (FixedLanes){.run.job = job};
        load_members(&lanes->members, lanes->places, batch, (size_t)(lanes - packs) * PACK_LANES,
                     SPREAD(grid.start));
    }
#ifdef FORCINGS
    real forcing[STAGES * FORCINGS];
    for (FixedLanes *lanes = packs + 1; lanes < end; lanes++)
        lanes->run.follows = have_same_forcing(&lanes->members.setup, &lanes[-1].members.setup);
#endif

    job->ending = END_DONE;
    uint64_t n = 0;
    for (uint64_t granted = job->granted; n < grid.count && job->ending == END_DONE;) {
        for (uint64_t stop = grid.count - n < granted ? grid.count : n + granted; n < stop; n++)
            for (FixedLanes *lanes = packs; lanes < end; lanes++) {
#ifdef FORCINGS
                lanes->run.forcing = forcing;
#endif
                step_lanes(lanes, batch, &grid, n);
            }
        if (n < grid.count && (granted = job->poll(job->host)) == 0)
            job->ending = END_STOPPED;
    }

    job->t_reached = grid_time(&grid, n);
    job->counts = (Counts){.steps = n * batch->count};
    for (const FixedLanes *lanes = packs; lanes < end; lanes++)
        store_lanes(lanes, job, batch);
}
