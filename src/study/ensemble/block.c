#include "study/ensemble/block.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#include "backend/formulation.h"
#include "base/clock.h"
#include "base/memory.h"
#include "measure/run.h"
#include "study/ensemble/member_events.h"

enum {
    LANE_GROUP = 64,     /* fills the widest vectors, interleaved, and refills adaptive ones */
    THREAD_GROUP = 4,    /* for methods that take members one by one */
    BLOCKS_WANTED = 256, /* enough to keep many cores level */
    BLOCK_VALUES = 8192, /* bounds a block's memory */
};

ShardMembers shard_members_new(const EnsembleJob *job)
{
    const System *system = job->experiment->system;
    const Sweep *sweep = job->run->sweep;
    bool sharded = job->shard.count > 1;
    ShardMembers share = {
        .job = job,
        .system = system,
        .sweep = sweep,
        .symbol_count = system->parameter_count + system->dim,
        .first = sharded ? (size_t)job->shard.number - 1 : 0,
        .stride = sharded ? (size_t)job->shard.count : 1,
        .drives = allocate(sweep->axis_count, sizeof(bool)),
    };
    share.count = (sweep->member_count + share.stride - 1 - share.first) / share.stride;
    size_t group =
        formulation_of(&job->run->scheme, system, 1).member_lanes ? LANE_GROUP : THREAD_GROUP;
    size_t size = (size_t)fmin((double)share.count / BLOCKS_WANTED,
                               (double)BLOCK_VALUES / share.symbol_count);
    share.block_size = size > group ? size - size % group : group;
    share.block_count = (share.count + share.block_size - 1) / share.block_size;
    for (size_t i = 0; i < sweep->axis_count; i++)
        share.drives[i] = system->constraints || values_depend_on(system, sweep->axes[i].symbol);
    return share;
}

void shard_members_free(ShardMembers *share)
{
    free(share->drives);
}

/* Where the member stands on the axes that defaults depend on; 0 if there are none. */
static size_t driving_position(const ShardMembers *share, size_t member)
{
    size_t position = 0;
    for (size_t i = 0; i < share->sweep->axis_count; i++)
        if (share->drives[i])
            position = position * share->sweep->axes[i].count +
                       sweep_position(share->sweep, member, i) + 1;
    return position;
}

/* Evaluating defaults is slow, so it is done only when an axis that drives them has moved. A member
 * whose defaults are not allowed has failed; `fault` says why for the first. */
static void fill_values(MemberBlock *block, const ShardMembers *share, size_t member, Error *fault)
{
    const EnsembleJob *job = share->job;
    const Sweep *sweep = share->sweep;
    Wide *defaults = duplicate(job->experiment->cases[job->run->case_index].values,
                               share->symbol_count, sizeof *defaults);
    size_t evaluated_at = 0;
    bool sound = true;
    for (size_t i = 0; i < block->count; i++, member += share->stride) {
        size_t position = driving_position(share, member);
        if (position != evaluated_at)
            sound = member_values(defaults, share->system, sweep, member, fault) == OK;
        evaluated_at = position;
        double *values = block->values + i * share->symbol_count;
        for (size_t j = 0; j < share->symbol_count; j++)
            values[j] = defaults[j].hi;
        bool settled = share->system->constraints && sound; /* its axes may have been moved */
        for (size_t j = 0; !settled && j < sweep->axis_count; j++)
            values[sweep->axes[j].symbol] = sweep->axes[j].values[sweep_position(sweep, member, j)];
        block->status[i] = sound ? RUN_OK : RUN_FAILED;
    }
    free(defaults);
}

static void keep_first_note(Outcome *total, const char *note, size_t length)
{
    if (!total->note[0])
        snprintf(
            total->note, sizeof total->note, "%.*s",
            (int)utf8_prefix(note, length < sizeof total->note ? length : sizeof total->note - 1),
            note);
}

/* Members first ... end - 1 of the block, whose values are sound. */
static void step_members(MemberBlock *block, const ShardMembers *share, size_t first, size_t end,
                         const bool *conserved, const Observer *observers, double deadline)
{
    static const char out_of_time[] = "the ensemble passed its time_limit";
    const EnsembleJob *job = share->job;
    Problem problem = run_problem(job->experiment, job->run);
    double left = deadline - clock_seconds();
    problem.time_limit = isfinite(left) ? left : 0;
    Members members = {
        .count = end - first,
        .values = block->values + first * share->symbol_count,
        .final = block->final + first * share->system->dim,
        .status = block->status + first,
        .changes = block->errors ? block->errors + first * share->system->quantity_count : NULL,
        .observer = observers,
    };
    Outcome outcome = {0}, *total = &block->total;
    if (left > 0)
        stepper_run_members(job->stepper, &problem, &members, &outcome);
    for (size_t i = 0; i < members.count; i++) {
        if (left <= 0)
            members.status[i] = RUN_TIMED_OUT;
        const char *why = members.status[i] == RUN_TIMED_OUT ? out_of_time : outcome.note;
        size_t count = conserved && members.changes ? share->system->quantity_count : 0;
        for (size_t q = 0; q < count; q++) {
            double *error = &members.changes[i * count + q];
            *error = conserved[q] ? *error : NAN;
            /* The state may outlast its square, and an infinite error has no place in a quantile.
             */
            if (members.status[i] == RUN_OK && isinf(*error)) {
                members.status[i] = RUN_DIVERGED;
                why = q == ENERGY ? "the energy overflowed" : "a conserved quantity overflowed";
            }
        }
        if (members.status[i] != RUN_OK)
            keep_first_note(total, why, strlen(why));
    }
    counts_add(&total->counts, &outcome.counts);
    total->seconds += outcome.seconds;
    total->missed_firings |= outcome.missed_firings;
}

static void record_members(MemberBlock *block, const ShardMembers *share, size_t first, size_t end,
                           const BlockRecording *recording, double deadline)
{
    for (size_t count; first < end; first += count) {
        MemberEvents *events[LANE_GROUP];
        Observer observers[LANE_GROUP];
        count = end - first < LANE_GROUP ? end - first : LANE_GROUP;
        for (size_t i = 0; i < count; i++) {
            events[i] = member_events_new(block, share, first + i, recording->firings);
            observers[i] = member_events_observer(events[i]);
        }
        step_members(block, share, first, first + count, recording->conserved, observers, deadline);
        for (size_t i = 0; i < count; i++)
            member_events_finish(events[i]);
    }
}

MemberBlock member_block_run(const ShardMembers *share, size_t number,
                             const BlockRecording *recording, double deadline)
{
    const bool *conserved = recording ? recording->conserved : NULL;
    size_t start = number * share->block_size, left = share->count - start;
    size_t count = left < share->block_size ? left : share->block_size;
    MemberBlock block = {
        .count = count,
        .values = allocate(count * share->symbol_count, sizeof(double)),
        .final = allocate(count * share->system->dim, sizeof(double)),
        .errors =
            conserved ? allocate(count * share->system->quantity_count, sizeof(double)) : NULL,
        .status = allocate(count, sizeof(RunStatus)),
    };
    if (recording && share->system->event_count) {
        block.firings = allocate(count * share->system->user_event_count, sizeof(EventRecord));
        if (share->system->events_act)
            block.last_values = allocate(count * share->system->quantity_count, sizeof(double));
        for (size_t i = 0; i < count * share->system->user_event_count; i++)
            block.firings[i] = (EventRecord){.count = 0, .period = NAN, .cycle = NAN};
    }
    Error fault = {0};
    fill_values(&block, share, share->first + start * share->stride, &fault);
    for (size_t first = 0, end; first < count; first = end + 1) {
        for (end = first; end < count && block.status[end] == RUN_OK;)
            end++;
        if (recording && block.firings)
            record_members(&block, share, first, end, recording, deadline);
        else if (end > first)
            step_members(&block, share, first, end, conserved, NULL, deadline);
        if (end < count)
            keep_first_note(&block.total, fault.message, strcspn(fault.message, "\n"));
    }
    for (size_t i = 0, width = share->system->quantity_count; conserved && i < count * width; i++)
        block.errors[i] = block.status[i / width] == RUN_OK ? block.errors[i] : NAN;
    return block;
}

void member_block_free(MemberBlock *block)
{
    free(block->values);
    free(block->final);
    free(block->errors);
    free(block->firings);
    free(block->last_values);
    free(block->status);
    *block = (MemberBlock){0};
}
