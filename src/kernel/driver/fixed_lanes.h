/* Takes members through the same fixed steps. One that diverges just carries NaN to the end. */

#if IN_TURNS || defined FORCINGS /* one pack works out the forcing, and those after it use it */
enum { PACKS = TURN_LANES / PACK_LANES };
#else
enum { PACKS = DIM <= 4 ? 4 : 1 }; /* a short step overlaps with the next pack's */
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

/* `forcing` has room for a step's. */
INLINE void begin_step(FixedLanes *lanes, uint64_t n, real *forcing, real before[DIM])
{
    RunState *run = &lanes->run;
    run->constants = lanes->members.setup.constants;
    run->memory = &lanes->members.memory;
    run->fresh = n == 0;
#ifdef FORCINGS
    run->forcing = forcing;
#endif
    (void)forcing;
    copy_state(before, lanes->members.z);
}

INLINE void end_step(FixedLanes *lanes, const Batch *batch, const StepGrid *grid, uint64_t n,
                     const real before[DIM])
{
    LaneMembers *members = &lanes->members;
    if (IMPLICIT) {
        /* Spoil a member whose solve has failed, or it would hold up every later solve. */
        lanes->unsolved |= lanes->run.unsolved & is_finite(before) & ~lanes->singular;
        EACH(i, DIM)
            members->z[i] = WHERE(lanes->run.unsolved, NAN, members->z[i]);
    }

    const real times[2] = {SPREAD(grid_time(grid, n)), SPREAD(grid_time(grid, n + 1))};
    if (GUARD_COMPONENTS && lanes->run.job->has_pole)
        lanes->singular |=
            watch_members(members, lanes->places, lanes->run.job,
                          is_finite(members->z) & ~lanes->singular, times[0], before, times[1]);
    if (RECORDINGS && batch->look)
        look_out(members, lanes->places, batch, is_finite(members->z) & ~lanes->singular, times[0],
                 before, times[1]);
    if (batch->changes)
        note_changes(members, times[1]);
}

INLINE void step_packs(FixedLanes packs[PACKS], int count, const Batch *batch, const StepGrid *grid,
                       uint64_t n)
{
    const scalar t = grid_time(grid, n), h = grid_step(grid, n);
#ifdef FORCINGS
    real forcing[STAGES * FORCINGS];
#else
    real *forcing = NULL;
#endif
#if IN_TURNS
    real before[PACKS][DIM], work[PACKS][STAGES + 1][DIM] __attribute__((unused));
    EACH_PART(part, STEP_PARTS)
        EACH_PACK(p, count) {
            RunState *run = &packs[p].run;
            if (part == 0)
                begin_step(&packs[p], n, forcing, before[p]);
            step_part(run, part, t, h, packs[p].members.z, work[p]);
            if (part == STEP_PARTS - 1)
                end_step(&packs[p], batch, grid, n, before[p]);
        }
#else
    EACH_PACK(p, count) {
        real before[DIM];
        begin_step(&packs[p], n, forcing, before);
        step(&packs[p].run, t, h, packs[p].members.z);
        end_step(&packs[p], batch, grid, n, before);
    }
#endif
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
    for (FixedLanes *lanes = packs + 1; lanes < end; lanes++)
        lanes->run.follows = have_same_forcing(&lanes->members.setup, &lanes[-1].members.setup);
#endif

    job->ending = END_DONE;
    uint64_t n = 0;
    for (uint64_t granted = job->granted; n < grid.count && job->ending == END_DONE;) {
        for (uint64_t stop = grid.count - n < granted ? grid.count : n + granted; n < stop; n++)
            step_packs(packs, (int)(end - packs), batch, &grid, n);
        if (n < grid.count && (granted = job->poll(job->host)) == 0)
            job->ending = END_STOPPED;
    }

    job->t_reached = grid_time(&grid, n);
    job->counts = (Counts){.steps = n * batch->count};
    for (const FixedLanes *lanes = packs; lanes < end; lanes++)
        store_lanes(lanes, job, batch);
}
