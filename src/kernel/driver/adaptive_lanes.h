/* Takes each member through steps of its own, exactly those of its single run. When one ends, the
 * next of the batch takes its lane. The job is left with the time that the first member to fail, in
 * the batch's order, had reached. */
#include "driver/budget.h"

enum {
    LANES = IN_TURNS ? TURN_LANES : PACK_LANES,
    PACKS = LANES / PACK_LANES,
    BATCH_SIZE = 1 << 16
};

/* All of it is packs. */
typedef struct {
    LaneMembers members;
    real t, h, lost[DIM];
    real steps, attempts, next_check;
    tally evaluations;
    mask rejected; /* in the last attempt */
    mask failure;  /* an Ending */
} LaneRuns;

/* Lanes are numbered through all the packs. The first `count` have members. */
typedef struct {
    LaneRuns runs[PACKS];
    size_t places[LANES], count;
    Budget budgets[LANES];
} AdaptiveLanes;

/* The members that have no lane yet. They are started a pack at a time. */
typedef struct {
    LaneRuns started;
    size_t next, first_failed; /* places in the batch */
    Job *job;
    const Batch *batch;
} LaneQueue;

INLINE RunState run_state_of(LaneRuns *runs, Job *job)
{
    RunState run = {.evaluations = runs->evaluations,
                    .job = job,
                    .constants = runs->members.setup.constants,
                    .memory = &runs->members.memory};
    if (COMPENSATED)
        copy_state(run.lost, runs->lost);
    return run;
}

OUTLINE void start_members(LaneQueue *queue)
{
    const StepGrid grid = grid_of(queue->job);
    LaneRuns *runs = &queue->started;
    LanePlaces places;
    *runs = (LaneRuns){.t = SPREAD(grid.start), .h = SPREAD(grid.dt)};
    load_members(&runs->members, places, queue->batch, queue->next, runs->t);
    if (!(grid.start < grid.end))
        return;
    RunState run = run_state_of(runs, queue->job);
    run.fresh = true;
    start_attempts(&run, runs->t, furthest_end(run.job, runs->t, SPREAD(grid.end)), &runs->h,
                   runs->members.z);
    runs->evaluations = run.evaluations;
}

OUTLINE void copy_lane(LaneRuns *to, size_t to_lane, const LaneRuns *from, size_t from_lane)
{
    char *target = (char *)(to + to_lane / PACK_LANES) + to_lane % PACK_LANES * sizeof(double);
    const char *source =
        (const char *)(from + from_lane / PACK_LANES) + from_lane % PACK_LANES * sizeof(double);
    for (size_t at = 0; at < sizeof *to; at += sizeof(real))
        memcpy(target + at, source + at, sizeof(double));
}

INLINE void fill_lane(AdaptiveLanes *lanes, size_t lane, LaneQueue *queue)
{
    lanes->places[lane] = queue->next;
    if (queue->next % PACK_LANES == 0)
        start_members(queue);
    copy_lane(lanes->runs, lane, &queue->started, queue->next++ % PACK_LANES);
    /* The batch polls for all its members. */
    lanes->budgets[lane] = (Budget){
        .next_poll = UINT64_MAX, .next_review = REVIEW_STEPS, .reviewed_t = queue->job->start[0]};
}

/* The last member moves into the lane, so that as few packs as possible are in use. */
INLINE void close_up(AdaptiveLanes *lanes, size_t lane)
{
    size_t last = --lanes->count;
    if (lane < last)
        copy_lane(lanes->runs, lane, lanes->runs, last);
    lanes->places[lane] = lanes->places[last];
    lanes->budgets[lane] = lanes->budgets[last];
}

/* Whether the lane's member is at its end, and how. */
INLINE bool has_ended(LaneRuns *runs, size_t lane, Budget *budget, const Job *job, Ending *ending)
{
    *ending = (Ending)runs->failure[lane];
    if (*ending != END_DONE || !(runs->t[lane] < from_parts(job->end)))
        return true;
    uint64_t attempts = (uint64_t)runs->attempts[lane] + 1;
    if (!runs->rejected[lane] && attempts >= budget->next_check)
        *ending = check_budget(budget, job, attempts, runs->t[lane]);
    runs->next_check[lane] = (double)budget->next_check;
    if (*ending == END_DONE)
        *ending = job->ending;
    return *ending != END_DONE;
}

INLINE void retire(const LaneRuns *runs, size_t lane, LaneQueue *queue, size_t member,
                   Ending ending)
{
    Job *job = queue->job;
    store_member(&runs->members, runs->t, lane, queue->batch, member, ending);
    /* An attempt that was accepted and then failed is neither a step nor a rejection. */
    bool spoilt = runs->failure[lane] && !runs->rejected[lane];
    job->counts.steps += runs->steps[lane];
    job->counts.rejected += runs->attempts[lane] - runs->steps[lane] - spoilt;
    job->counts.evaluations += (double)runs->evaluations[lane];
    if (ending != END_DONE && member < queue->first_failed) {
        queue->first_failed = member;
        job->t_reached = runs->t[lane];
    }
}

/* Gives the lanes of the members that have ended to others. A lane that is left over shadows a
 * member, so that it holds no number that is slow to work with. Gives whether any is left. */
OUTLINE bool turn_over(AdaptiveLanes *lanes, LaneQueue *queue)
{
    Job *job = queue->job;
    for (size_t lane = 0; lane < lanes->count;) {
        LaneRuns *runs = &lanes->runs[lane / PACK_LANES];
        Ending ending;
        if (!has_ended(runs, lane % PACK_LANES, &lanes->budgets[lane], job, &ending)) {
            lane++;
            continue;
        }
        retire(runs, lane % PACK_LANES, queue, lanes->places[lane], ending);
        if (job->ending == END_DONE && queue->next < queue->batch->count)
            fill_lane(lanes, lane, queue);
        else
            close_up(lanes, lane);
    }
    for (size_t lane = lanes->count; lane % PACK_LANES != 0; lane++) {
        lanes->places[lane] = NO_MEMBER;
        copy_lane(lanes->runs, lane, lanes->runs, lanes->count - 1);
        lanes->runs[lane / PACK_LANES].members.lookout.wake[lane % PACK_LANES] = INFINITY;
    }
    return lanes->count > 0;
}

/* Gives whether some member may have ended. */
INLINE bool end_lanes(LaneRuns *runs, const LanePlaces places, const LaneAttempt *attempt, Job *job,
                      const Batch *batch, real end)
{
    LaneMembers *members = &runs->members;
    real from_t = runs->t, from[DIM];
    copy_state(from, members->z);
    runs->rejected = end_attempt(&members->memory, attempt, &runs->t, members->z, runs->lost);

    mask finite = is_finite(attempt->next), stepped = ~runs->rejected & finite,
         singular = stepped & 0;
    if (GUARD_COMPONENTS && job->has_pole)
        singular = watch_members(members, places, job, stepped, from_t, from, runs->t);
    stepped &= ~singular;
    mask failed = ~stepped & (~runs->rejected | step_underflows(from_t, runs->h));
    if (RECORDINGS && batch->look)
        look_out(members, places, batch, stepped, from_t, from, runs->t);
    if (batch->changes)
        note_changes(members, runs->t);
    runs->steps += WHERE(stepped, 1, 0);
    runs->attempts += 1;

    mask due = stepped & ((runs->t >= end) | (runs->attempts + 1 >= runs->next_check));
    if (__builtin_expect(!REAL(any)(failed | due), 1))
        return false;
    runs->t = WHERE(failed, from_t, runs->t);
    for (size_t lane = 0; lane < PACK_LANES; lane++)
        runs->failure[lane] = !failed[lane]    ? END_DONE
                              : singular[lane] ? END_SINGULAR
                              : finite[lane]   ? END_STEP_UNDERFLOW
                                               : END_NOT_FINITE;
    return true;
}

/* One attempt in every lane. Gives whether some member may have ended. */
INLINE bool step_lanes(AdaptiveLanes *lanes, Job *job, const Batch *batch, real end)
{
    const int packs = (int)((lanes->count + PACK_LANES - 1) / PACK_LANES);
    LaneAttempt attempts[PACKS];
    EACH_PART(part, ATTEMPT_PARTS)
        EACH_PACK(p, packs) {
            LaneRuns *runs = &lanes->runs[p];
            RunState run = run_state_of(runs, job);
            attempt_part(&run, part, &attempts[p], runs->t, furthest_end(job, runs->t, end),
                         &runs->h, runs->members.z, runs->rejected);
            runs->evaluations = run.evaluations;
        }
    bool ended = false;
    EACH_PACK(p, packs)
        ended |= end_lanes(&lanes->runs[p], lanes->places + p * PACK_LANES, &attempts[p], job,
                           batch, end);
    return ended;
}

static void run_batch(Job *job, const Batch *batch)
{
    AdaptiveLanes lanes;
    LaneQueue queue = {.first_failed = NO_MEMBER, .job = job, .batch = batch};
    take_tables(job);
    job->ending = END_DONE;
    job->counts = (Counts){0};
    job->t_reached = job->end[0];
    for (lanes.count = 0; lanes.count < LANES && lanes.count < batch->count; lanes.count++)
        fill_lane(&lanes, lanes.count, &queue);

    const real end = SPREAD(from_parts(job->end));
    uint64_t granted = job->granted;
    while (turn_over(&lanes, &queue))
        do {
            if (granted == 0 && (granted = job->poll(job->host)) == 0)
                job->ending = END_STOPPED;
            granted--;
        } while (job->ending == END_DONE && !step_lanes(&lanes, job, batch, end));
    for (size_t member = queue.next; member < batch->count; member++)
        store_member(&queue.started.members, queue.started.t, 0, batch, member, END_STOPPED);
}
