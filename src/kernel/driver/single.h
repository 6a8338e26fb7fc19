/* Takes one run from its start to its end, whatever the stepper. Recorded and timed runs go through
 * this same loop, so they cannot differ. */
#include "driver/setup.h"

#include "driver/budget.h"
#include "driver/guards.h"
#if LOCATE_EVENTS
#include "driver/locate.h"
#elif EVENTS
#include "driver/events.h"
#endif

#define WATCHING (LOCATE_EVENTS || EVENTS)
#if ROWS_HAVE_EVENTS
enum { ROW_WIDTH = ROW_HELD(DIM, QUANTITIES) + HELD };
#else
enum { ROW_WIDTH = ROW_VALUE(DIM, QUANTITIES) };
#endif

typedef struct {
    Job *job;
    const Setup *setup;
    size_t count;
} RowBuffer;

/* `y` is the system's state, and `fired` the row's ROW_FIRED. */
INLINE void record_state(RowBuffer *recorder, scalar t, const real y[DIM], int fired)
{
    Job *job = recorder->job;
    measure values[QUANTITIES];
    quantities_of(recorder->setup, t, y, values);
    double *row = job->rows + recorder->count * ROW_WIDTH;
    row[ROW_TIME] = (double)t;
    EACH(i, DIM)
        row[ROW_STATE + i] = (double)y[i];
    for (int q = 0; q < QUANTITIES; q++) {
        row[ROW_VALUE(DIM, q)] = (double)values[q];
        row[ROW_CHANGE(DIM, q)] = (double)(values[q] - recorder->setup->quantities[q]);
    }
#if ROWS_HAVE_EVENTS
    row[ROW_FIRED(DIM, QUANTITIES)] = fired;
    for (int k = 0; k < HELD; k++)
        row[ROW_HELD(DIM, QUANTITIES) + k] = (double)recorder->setup->parameters[HELD_PARAMETER(k)];
#endif
    (void)fired;
    if (++recorder->count == job->row_capacity) {
        job->flush(job->host, recorder->count);
        recorder->count = 0;
    }
}

/* Where a run is. `n` counts the grid's steps, and `h` is an adaptive run's next one. */
typedef struct {
    scalar t, h;
    uint64_t n;
    real z[DIM];
#if WATCHING
    Watch *watch;
    Agenda *agenda; /* NULL if no event is to fire */
    EventPoint point;
#endif
} Position;

INLINE void take_step(RunState *run, const StepGrid *grid, Position *at)
{
#if WATCHING
    const scalar from = at->t;
    const scalar wanted __attribute__((unused)) = at->h;
    const scalar goal =
        ADAPTIVE ? furthest_end(run->job, from, grid->end) : grid_time(grid, at->n + 1);
    scalar end = goal;
#if LOCATE_EVENTS && EVENTS
    if (at->agenda)
        end = end_or_tick(at->agenda, goal);
#endif
    if (!ADAPTIVE) /* after a crossing or a tick, the rest of the step leads back onto the grid */
        at->h = from == grid_time(grid, at->n) && end == goal ? grid_step(grid, at->n) : end - from;
#if LOCATE_EVENTS
    step_to_crossing(run, at->watch, at->agenda, &at->point, end, &at->h);
#else
    try_step(run, &at->point, end, &at->h);
    read_watched(run, &at->point);
#endif
    at->t = at->point.t;
    at->n += at->t == goal;
    if (ADAPTIVE && end != goal && at->t == end) /* a step that a tick cut short is no guide */
        at->h = scalar_max(at->h, wanted);
    copy_state(at->z, at->point.y);
#elif ADAPTIVE
    adapt(run, &at->t, furthest_end(run->job, at->t, grid->end), &at->h, at->z);
    run->fresh = false;
#else
    step(run, at->t, grid_step(grid, at->n), at->z);
    at->t = grid_time(grid, ++at->n);
    run->fresh = false;
#endif
}

INLINE Ending judge_step(const RunState *run, const Position *at)
{
    if (run->ending != END_DONE)
        return run->ending;
    if (run->unsolved)
        return END_UNSOLVED;
    return is_finite(at->z) ? END_DONE : END_NOT_FINITE;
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

#if EVENTS
/* Fires whatever is due where the run is. Each firing is one more attempt in the budget. */
OUTLINE Ending fire_events(RunState *run, Setup *setup, Position *at, RowBuffer *recorder,
                           Budget *budget, uint64_t steps)
{
    Job *job = run->job;
    Agenda *agenda = at->agenda;
    for (int e; (e = next_event(agenda, run, at->watch, &at->point)) >= 0;) {
        uint64_t attempts = steps + run->rejected + ++agenda->firings;
        Ending ending = attempts >= budget->next_check
                            ? check_budget(budget, job, attempts, (double)at->t)
                            : END_DONE;
        if (ending != END_DONE ||
            (ending = fire(agenda, run, setup, at->watch, &at->point, e)) != END_DONE)
            return ending;
        copy_state(at->z, at->point.y);
        for (int k = 0; job->held && k < HELD; k++)
            job->held[k] = (double)setup->parameters[HELD_PARAMETER(k)];
        if (job->rows && !SLIDING_EVENT(e)) {
            real y[DIM];
            state_of(setup, at->t, at->z, y);
            record_state(recorder, at->t, y, EVENT_INDEX(e) + 1);
        }
    }
    return agenda->stopped ? END_AT_EVENT : END_DONE;
}
#endif

static void run_job(Job *job)
{
    measure parameters[AT_LEAST_ONE(PARAMETERS)];
    real y[DIM], good[DIM];
    for (int i = 0; i < PARAMETERS; i++)
        parameters[i] = from_parts(job->values + 3 * i);
    EACH(i, DIM)
        y[i] = from_parts(job->values + 3 * (PARAMETERS + i));

    const StepGrid grid = grid_of(job);
    Setup setup = {.gain = (scalar)job->gain};
    Position at = {.t = grid.start, .h = grid.dt};
    take_tables(job);
    set_up(&setup, parameters, at.t, y, at.z);
    struct Memory memory;
    memset(&memory, 0, sizeof memory);
    RunState run = {.job = job, .constants = setup.constants, .memory = &memory, .fresh = true};
#if WATCHING
    Watch watch = {.brief =
                       (scalar)(0.01 * sqrt((double)EPSILON)) * scalar_abs(grid.end - grid.start)};
    run.sides = LOCATE_EVENTS ? watch.sides + FIRST_SWITCH : NULL;
    at.watch = &watch;
    at.point.t = at.t;
    copy_state(at.point.y, at.z);
    choose_sides(&run, &watch, &at.point, true);
#endif
#if EVENTS
    Agenda agenda = {0};
    at.agenda = job->aside && !SLIDING_MODES ? NULL : &agenda;
    if (at.agenda)
        start_agenda(&agenda, &run, &watch, &at.point, grid.end);
#endif

    const bool recording = job->rows != NULL;
    RowBuffer recorder = {job, &setup, 0};
    if (recording)
        record_state(&recorder, at.t, y, 0);

    Budget budget = {
        .next_poll = job->granted + 1, .next_review = REVIEW_STEPS, .reviewed_t = job->start[0]};
    const bool guarded = GUARD_COMPONENTS && job->has_pole;
    GuardValues guards;
    read_guards(&guards, &setup, at.t, at.z);
    Ending ending = END_DONE;
    uint64_t steps = 0;
    scalar good_t = at.t;
    copy_state(good, at.z);
    for (;;) {
        uint64_t attempts = steps + run.rejected + 1;
#if EVENTS
        if (at.agenda) {
            uint64_t firings = agenda.firings;
            ending = fire_events(&run, &setup, &at, &recorder, &budget, steps);
            if (agenda.firings > firings) {
                copy_state(good, at.z);
                read_guards(&guards, &setup, at.t, at.z);
            }
            if (ending != END_DONE)
                break;
            attempts += agenda.firings;
        }
#endif
        if (!(ADAPTIVE ? at.t < grid.end : at.n < grid.count))
            break;
        if (__builtin_expect(attempts >= budget.next_check, 0) &&
            (ending = check_budget(&budget, job, attempts, (double)at.t)) != END_DONE)
            break;
        take_step(&run, &grid, &at);
        if (__builtin_expect((ending = judge_step(&run, &at)) != END_DONE, 0))
            break;
        if (guarded && __builtin_expect(step_is_suspect(&guards, &setup, at.t, at.z), 0)) {
            StepEnds ends = step_ends(good_t, good, at.t, at.z);
            if (passed_pole(job, &setup, &ends, 0, 0)) {
                ending = END_SINGULAR;
                break;
            }
        }
        steps++;
        good_t = at.t;
        copy_state(good, at.z);
        if (recording) {
            state_of(&setup, at.t, at.z, y);
            record_state(&recorder, at.t, y, 0);
        }
    }

    if (recorder.count)
        job->flush(job->host, recorder.count);
    job->ending = ending;
    job->counts = (Counts){steps, run.rejected, run.evaluations, run.jacobians, 0};
#if WATCHING
    job->counts.crossings = watch.crossings;
#endif
    state_of(&setup, good_t, good, y);
    store_final(job, good_t, y);
}

__attribute__((visibility("default"))) const Kernel pendulab_kernel = {
    .run = run_job,
    .scratch_bytes = SCRATCH_BYTES,
};
