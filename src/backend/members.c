/* Runs an ensemble's members: in vector lanes if the kernel has them, otherwise one by one. */
#include <math.h>
#include <string.h>

#include "backend/host.h"
#include "backend/lane_firings.h"
#include "base/clock.h"
#include "base/interrupt.h"
#include "base/memory.h"

static void add_outcome(Outcome *total, const Outcome *part)
{
    counts_add(&total->counts, &part->counts);
    total->seconds += part->seconds;
    total->missed_firings |= part->missed_firings;
    if (total->status == RUN_OK) {
        total->status = part->status;
        total->t_reached = part->t_reached;
        memcpy(total->note, part->note, sizeof total->note);
    }
}

/* A member's changes; NULL if none are wanted. */
static double *changes_of(const Members *members, size_t member, const System *system)
{
    return members->changes ? members->changes + member * system->quantity_count : NULL;
}

/* What a member that did not finish leaves behind is not a final state. */
static void finish_member(const Members *members, size_t member, const System *system,
                          RunStatus status)
{
    members->status[member] = status;
    if (status == RUN_OK)
        return;
    for (size_t i = 0; i < system->dim; i++)
        members->final[member * system->dim + i] = NAN;
    for (size_t q = 0; members->changes && q < system->quantity_count; q++)
        changes_of(members, member, system)[q] = NAN;
}

static void run_in_lanes(const Stepper *stepper, const Problem *problem, const Members *members,
                         Outcome *total)
{
    size_t dim = stepper->system->dim, width = stepper->system->parameter_count + dim;
    size_t size = stepper->kernel->batch_size;
    Host host;
    host_prepare(&host, problem, stepper);
    Ending *endings = allocate(members->count, sizeof *endings);

    size_t parameter_count = stepper->system->parameter_count;
    Wide *parameters = allocate(members->count * parameter_count, sizeof *parameters);
    for (size_t member = 0; member < members->count; member++)
        for (size_t i = 0; i < parameter_count; i++)
            parameters[member * parameter_count + i] = wide_of(members->values[member * width + i]);
    host_watch_poles(&host, &stepper->poles, parameters, members->count);

    size_t failed = 0; /* the first member that is not ok */
    double failed_at = NAN;
    double started = clock_seconds();
    host_start_clock(&host, started);
    for (size_t first = 0; first < members->count; first += size) {
        Batch batch = {
            .count = members->count - first < size ? members->count - first : size,
            .values = members->values + first * width,
            .final = members->final + first * dim,
            .changes = changes_of(members, first, stepper->system),
            .endings = endings + first,
        };
        if (host.job.ending == END_STOPPED) {
            for (size_t i = 0; i < batch.count; i++)
                batch.endings[i] = END_STOPPED;
            continue;
        }
        host.parameters = parameters + first * parameter_count;
        LaneFirings *firings =
            members->observer ? lane_firings_new(stepper, problem, &batch) : NULL;
        stepper->kernel->run_batch(&host.job, &batch);
        if (firings)
            total->missed_firings |= !lane_firings_finish(firings, members->observer + first);
        counts_add(&total->counts, &host.job.counts);
        while (failed < first + batch.count && endings[failed] == END_DONE)
            failed++;
        if (stepper->scheme.adaptive && failed >= first && failed < first + batch.count)
            failed_at = host.job.t_reached;
        if (interrupted() || clock_seconds() > host.deadline) /* a short batch may never poll */
            host.job.ending = END_STOPPED;
    }
    total->seconds = clock_seconds() - started - host.deciding_seconds;

    for (size_t member = 0; member < members->count; member++) {
        Outcome outcome = {.t_reached = endings[member] == END_DONE ? host.job.end[0] : NAN};
        outcome_explain(&outcome, endings[member], &host);
        if (member == failed && !isnan(failed_at)) {
            outcome.t_reached = failed_at;
            outcome_add_time(&outcome, stepper->system, parameters + member * parameter_count);
        }
        add_outcome(total, &outcome);
        finish_member(members, member, stepper->system, outcome.status);
    }
    free(parameters);
    free(endings);
}

typedef struct {
    const System *system;
    double *largest;      /* by quantity, or NULL */
    const Observer *next; /* or NULL */
} ChangeWatch;

static void watch_changes(void *context, const double *rows, size_t count)
{
    const ChangeWatch *watch = context;
    const System *system = watch->system;
    if (watch->next)
        watch->next->see(watch->next->context, rows, count);
    for (size_t i = 0; watch->largest && i < count; i++, rows += row_width(system))
        for (size_t q = 0; q < system->quantity_count; q++)
            watch->largest[q] = fmax(watch->largest[q], fabs(rows[ROW_CHANGE(system->dim, q)]));
}

static void pass_firing(void *context, size_t event, const double *row)
{
    const Observer *next = ((const ChangeWatch *)context)->next;
    next->fired(next->context, event, row);
}

static void run_one_by_one(const Stepper *stepper, const Problem *problem, const Members *members,
                           Outcome *total)
{
    size_t dim = stepper->system->dim, width = stepper->system->parameter_count + dim;
    Wide *values = allocate(width, sizeof *values), *final = allocate(dim, sizeof *final);
    Problem one = *problem;
    one.values = values;
    one.repeats = 1;
    double deadline = problem->time_limit > 0 ? clock_seconds() + problem->time_limit : INFINITY;
    for (size_t member = 0; member < members->count; member++) {
        for (size_t i = 0; i < width; i++)
            values[i] = wide_of(members->values[member * width + i]);
        ChangeWatch watch = {stepper->system, changes_of(members, member, stepper->system),
                             members->observer ? members->observer + member : NULL};
        const Observer observer = {watch_changes, &watch, watch.next ? pass_firing : NULL};
        for (size_t q = 0; watch.largest && q < stepper->system->quantity_count; q++)
            watch.largest[q] = NAN;
        Outcome outcome = {0};
        outcome_explain(&outcome, END_STOPPED, NULL);
        one.time_limit = deadline - clock_seconds();
        if (!interrupted() && one.time_limit > 0)
            stepper_run(stepper, &one, watch.largest || watch.next ? &observer : NULL, final,
                        &outcome);
        add_outcome(total, &outcome);
        for (size_t i = 0; i < dim; i++)
            members->final[member * dim + i] = final[i].hi;
        finish_member(members, member, stepper->system, outcome.status);
    }
    free(values);
    free(final);
}

void stepper_run_members(const Stepper *stepper, const Problem *problem, const Members *members,
                         Outcome *total)
{
    uint64_t repeats = problem->repeats ? problem->repeats : 1;
    double seconds = 0;
    /* A single run says why such a tolerance is refused. */
    bool too_fine = stepper->scheme.adaptive &&
                    problem->tolerance < precisions[stepper->scheme.precision].epsilon;
    bool in_lanes = stepper->kernel->run_batch && !too_fine;
    for (uint64_t i = 0; i < repeats; i++) {
        *total = (Outcome){0};
        (in_lanes ? run_in_lanes : run_one_by_one)(stepper, problem, members, total);
        seconds += total->seconds;
    }
    total->seconds = seconds / (double)repeats;
}
