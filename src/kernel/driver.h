/* Takes one run from its start to its end, whatever the stepper. Recorded and timed runs go through
 * this same loop, so they cannot differ. */
#include "setup.h"
#if LOCATE_EVENTS
#include "events.h"
#endif

typedef struct {
    Job *job;
    const Setup *setup;
    size_t count;
} Recorder;

/* `y` is the system's state. */
INLINE void record_state(Recorder *recorder, scalar t, const real y[DIM])
{
    Job *job = recorder->job;
    measure energies[ENERGY_COUNT];
    energies_of(recorder->setup, t, y, energies);
    double *row = job->rows + recorder->count * (COLUMN_STATE + DIM);
    row[COLUMN_TIME] = (double)t;
    row[COLUMN_ENERGY] = (double)energies[ENERGY_TOTAL];
    row[COLUMN_ENERGY_CHANGE] = (double)(energies[ENERGY_TOTAL] - recorder->setup->energy);
    row[COLUMN_KINETIC] = (double)energies[ENERGY_KINETIC];
    EACH(i, DIM)
        row[COLUMN_STATE + i] = (double)y[i];
    if (++recorder->count == job->row_capacity) {
        job->flush(job->host, recorder->count);
        recorder->count = 0;
    }
}

/* Decides, now and then, whether a run may go on. Only the host's poll looks at the clock. */
typedef struct {
    uint64_t next_check, next_poll, next_review;
    double reviewed_t;
} Budget;

/* An adaptive run is crawling if, at the pace of its last REVIEW_STEPS, it needs HOPELESS_STEPS. */
#define REVIEW_STEPS 1000000
#define HOPELESS_STEPS 1e10

OUTLINE Ending check_budget(Budget *budget, const Job *job, uint64_t attempts, double t)
{
    if (job->step_limit && attempts > job->step_limit)
        return END_STEP_LIMIT;
    if (attempts >= budget->next_review) {
        if (ADAPTIVE &&
            (job->end[0] - t) * REVIEW_STEPS > (t - budget->reviewed_t) * HOPELESS_STEPS)
            return END_CRAWLING;
        budget->reviewed_t = t;
        budget->next_review = attempts + REVIEW_STEPS;
    }
    if (attempts >= budget->next_poll) {
        uint64_t granted = job->poll(job->host);
        if (granted == 0)
            return END_STOPPED;
        budget->next_poll = attempts + granted;
    }
    budget->next_check =
        budget->next_poll < budget->next_review ? budget->next_poll : budget->next_review;
    if (job->step_limit && job->step_limit < budget->next_check)
        budget->next_check = job->step_limit + 1;
    return END_DONE;
}

/* Where a run is. `n` counts the grid's steps, and `h` is an adaptive run's next one. */
typedef struct {
    scalar t, h;
    uint64_t n;
    real z[DIM];
#if LOCATE_EVENTS
    Events *events;
    Point point;
#endif
} Position;

INLINE void take_step(Run *run, const Grid *grid, Position *at)
{
#if LOCATE_EVENTS
    scalar end = ADAPTIVE ? grid->end : grid_time(grid, at->n + 1);
    if (!ADAPTIVE) /* after a crossing, the rest of the step leads back onto the grid */
        at->h = at->t == grid_time(grid, at->n) ? grid_step(grid, at->n) : end - at->t;
    step_to_event(run, at->events, &at->point, end, &at->h);
    at->t = at->point.t;
    at->n += at->t == end;
    copy_state(at->z, at->point.y);
#elif ADAPTIVE
    adapt(run, &at->t, grid->end, &at->h, at->z);
    run->fresh = false;
#else
    step(run, at->t, grid_step(grid, at->n), at->z);
    at->t = grid_time(grid, ++at->n);
    run->fresh = false;
#endif
}

INLINE Ending judge_step(const Run *run, const Setup *setup, const Position *at)
{
    if (run->ending != END_DONE)
        return run->ending;
    if (run->unsolved)
        return END_UNSOLVED;
    if (!is_finite(at->z))
        return END_NOT_FINITE;
    return passed_singularity(setup, at->t, at->z) ? END_SINGULAR : END_DONE;
}

INLINE void store_final(Job *job, scalar t, const real y[DIM])
{
    job->t_reached = job->ending == END_DONE ? job->end[0] : (double)t;
    for (int i = 0; i < DIM; i++) {
        double *parts = job->final + 3 * i;
        parts[0] = (double)y[i];
        parts[1] = (double)(y[i] - (scalar)parts[0]);
        parts[2] = (double)(y[i] - (scalar)parts[0] - (scalar)parts[1]);
    }
}

static void run_job(Job *job)
{
    measure parameters[AT_LEAST_ONE(PARAMETERS)];
    real y[DIM], good[DIM];
    for (int i = 0; i < PARAMETERS; i++)
        parameters[i] = from_parts(job->values + 3 * i);
    EACH(i, DIM)
        y[i] = from_parts(job->values + 3 * (PARAMETERS + i));

    const Grid grid = grid_of(job);
    Setup setup;
    Position at = {.t = grid.start};
    set_up(&setup, parameters, at.t, y, at.z);
    struct Memory memory;
    memset(&memory, 0, sizeof memory);
    Run run = {.job = job, .constants = setup.constants, .memory = &memory, .fresh = true};
#if LOCATE_EVENTS
    Events events = {.brief = (scalar)(0.01 * sqrt(EPSILON)) * scalar_abs(grid.end - grid.start)};
    run.sides = events.sides;
    at.events = &events;
    at.point.t = at.t;
    copy_state(at.point.y, at.z);
    choose_sides(&run, &events, &at.point);
#endif

    const bool recording = job->rows != NULL;
    Recorder recorder = {job, &setup, 0};
    if (recording)
        record_state(&recorder, at.t, y);

    Budget budget = {
        .next_poll = FIRST_POLL, .next_review = REVIEW_STEPS, .reviewed_t = job->start[0]};
    Ending ending = END_DONE;
    uint64_t steps = 0;
    scalar good_t = at.t;
    copy_state(good, at.z);
    while (ADAPTIVE ? at.t < grid.end : at.n < grid.count) {
        if (__builtin_expect(steps + run.rejected + 1 >= budget.next_check, 0) &&
            (ending = check_budget(&budget, job, steps + run.rejected + 1, (double)at.t)) !=
                END_DONE)
            break;
        take_step(&run, &grid, &at);
        if (__builtin_expect((ending = judge_step(&run, &setup, &at)) != END_DONE, 0))
            break;
        steps++;
        good_t = at.t;
        copy_state(good, at.z);
        if (recording) {
            state_of(&setup, at.t, at.z, y);
            record_state(&recorder, at.t, y);
        }
    }

    if (recorder.count)
        job->flush(job->host, recorder.count);
    job->ending = ending;
    job->counts = (Counts){steps, run.rejected, run.evaluations, run.jacobians, 0};
#if LOCATE_EVENTS
    job->counts.crossings = events.crossings;
#endif
    state_of(&setup, good_t, good, y);
    store_final(job, good_t, y);
}

__attribute__((visibility("default"))) const Kernel pendulab_kernel = {
    .run = run_job,
    .scratch_bytes = SCRATCH_BYTES,
};
