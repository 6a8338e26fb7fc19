#include "study/ensemble_block.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#include "base/clock.h"
#include "base/memory.h"
#include "study/measure.h"

enum {
    LANE_GROUP = 64,     /* fills the widest vectors, interleaved */
    THREAD_GROUP = 4,    /* for methods that take members one by one */
    BLOCKS_WANTED = 256, /* enough to keep many cores level */
    BLOCK_VALUES = 8192, /* bounds a block's memory */
};

Share share_new(const EnsembleJob *job)
{
    const System *system = job->experiment->system;
    const Sweep *sweep = job->run->sweep;
    bool sharded = job->shard.count > 1;
    Share share = {
        .job = job,
        .system = system,
        .sweep = sweep,
        .symbol_count = system->parameter_count + system->dim,
        .first = sharded ? (size_t)job->shard.number - 1 : 0,
        .stride = sharded ? (size_t)job->shard.count : 1,
        .drives = allocate(sweep->axis_count, sizeof(bool)),
    };
    share.count = (sweep->member_count + share.stride - 1 - share.first) / share.stride;
    const Scheme *scheme = &job->run->scheme;
    size_t group =
        scheme->adaptive || scheme->method->engine == ENGINE_GSL ? THREAD_GROUP : LANE_GROUP;
    size_t size = (size_t)fmin((double)share.count / BLOCKS_WANTED,
                               (double)BLOCK_VALUES / share.symbol_count);
    share.block_size = size > group ? size - size % group : group;
    share.block_count = (share.count + share.block_size - 1) / share.block_size;
    for (size_t i = 0; i < sweep->axis_count; i++)
        share.drives[i] = values_depend_on(system, sweep->axes[i].symbol);
    return share;
}

void share_free(Share *share)
{
    free(share->drives);
}

/* Where the member stands on the axes that defaults depend on; 0 if there are none. */
static size_t driving_position(const Share *share, size_t member)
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
static void fill_values(Block *block, const Share *share, size_t member, Error *fault)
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
        for (size_t j = 0; j < sweep->axis_count; j++)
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
static void step_members(Block *block, const Share *share, size_t first, size_t end,
                         double deadline)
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
        .energy_change = block->energy_error ? block->energy_error + first : NULL,
    };
    Outcome outcome = {0}, *total = &block->total;
    if (left > 0)
        stepper_run_members(job->stepper, &problem, &members, &outcome);
    for (size_t i = 0; i < members.count; i++) {
        if (left <= 0)
            members.status[i] = RUN_TIMED_OUT;
        const char *why = members.status[i] == RUN_TIMED_OUT ? out_of_time : outcome.note;
        /* The state may outlast its square, and an infinite error has no place in a quantile. */
        if (members.status[i] == RUN_OK && members.energy_change &&
            isinf(members.energy_change[i])) {
            members.status[i] = RUN_DIVERGED;
            why = "the energy overflowed";
        }
        if (members.status[i] != RUN_OK)
            keep_first_note(total, why, strlen(why));
    }
    total->steps += outcome.steps;
    total->rejected += outcome.rejected;
    total->evaluations += outcome.evaluations;
    total->jacobians += outcome.jacobians;
    total->events += outcome.events;
    total->seconds += outcome.seconds;
}

Block block_run(const Share *share, size_t number, bool with_energy, double deadline)
{
    size_t start = number * share->block_size, left = share->count - start;
    size_t count = left < share->block_size ? left : share->block_size;
    Block block = {
        .count = count,
        .values = allocate(count * share->symbol_count, sizeof(double)),
        .final = allocate(count * share->system->dim, sizeof(double)),
        .energy_error = with_energy ? allocate(count, sizeof(double)) : NULL,
        .status = allocate(count, sizeof(RunStatus)),
    };
    Error fault = {0};
    fill_values(&block, share, share->first + start * share->stride, &fault);
    for (size_t first = 0, end; first < count; first = end + 1) {
        for (end = first; end < count && block.status[end] == RUN_OK;)
            end++;
        if (end > first)
            step_members(&block, share, first, end, deadline);
        if (end < count)
            keep_first_note(&block.total, fault.message, strcspn(fault.message, "\n"));
    }
    return block;
}

void block_free(Block *block)
{
    free(block->values);
    free(block->final);
    free(block->energy_error);
    free(block->status);
    *block = (Block){0};
}
