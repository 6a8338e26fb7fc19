/* Runs an ensemble's members: in vector lanes if the kernel has them, otherwise one by one. */
#include <math.h>
#include <string.h>

#include "backend/loaded.h"
#include "base/clock.h"
#include "base/interrupt.h"
#include "base/memory.h"

static void add_outcome(Outcome *total, const Outcome *part)
{
    total->steps += part->steps;
    total->rejected += part->rejected;
    total->evaluations += part->evaluations;
    total->jacobians += part->jacobians;
    total->events += part->events;
    total->seconds += part->seconds;
    if (total->status == RUN_OK) {
        total->status = part->status;
        total->t_reached = part->t_reached;
        memcpy(total->note, part->note, sizeof total->note);
    }
}

/* What a member that did not finish leaves behind is not a final state. */
static void finish_member(const Members *members, size_t member, size_t dim, RunStatus status)
{
    members->status[member] = status;
    if (status == RUN_OK)
        return;
    for (size_t i = 0; i < dim; i++)
        members->final[member * dim + i] = NAN;
    if (members->energy_change)
        members->energy_change[member] = NAN;
}

static void run_in_lanes(const Stepper *stepper, const Problem *problem, const Members *members,
                         Outcome *total)
{
    size_t dim = stepper->system->dim, width = stepper->system->parameter_count + dim;
    size_t size = stepper->kernel->batch_size;
    Host host;
    host_prepare(&host, problem, false);
    Ending *endings = allocate(members->count, sizeof *endings);

    host_restart_clock(&host);
    double started = clock_seconds();
    for (size_t first = 0; first < members->count; first += size) {
        Batch batch = {
            .count = members->count - first < size ? members->count - first : size,
            .values = members->values + first * width,
            .final = members->final + first * dim,
            .energy_change = members->energy_change ? members->energy_change + first : NULL,
            .endings = endings + first,
        };
        if (host.job.ending == END_STOPPED) {
            for (size_t i = 0; i < batch.count; i++)
                batch.endings[i] = END_STOPPED;
            continue;
        }
        stepper->kernel->run_batch(&host.job, &batch);
        total->steps += host.job.counts.steps;
        total->evaluations += host.job.counts.evaluations;
    }
    total->seconds = clock_seconds() - started;

    for (size_t member = 0; member < members->count; member++) {
        Outcome outcome = {.t_reached = endings[member] == END_DONE ? host.job.end[0] : NAN};
        outcome_explain(&outcome, endings[member], &host, false);
        add_outcome(total, &outcome);
        finish_member(members, member, dim, outcome.status);
    }
    free(endings);
}

typedef struct {
    size_t width;
    double largest;
} EnergyWatch;

static void watch_energy(void *context, const double *rows, size_t count)
{
    EnergyWatch *watch = context;
    for (size_t i = 0; i < count; i++)
        watch->largest = fmax(watch->largest, fabs(rows[i * watch->width + ROW_ENERGY_CHANGE]));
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
        EnergyWatch watch = {ROW_STATE + dim, NAN};
        Outcome outcome = {.status = RUN_TIMED_OUT, .note = "it passed the time limit"};
        one.time_limit = deadline - clock_seconds();
        if (!interrupted() && one.time_limit > 0)
            stepper_run(stepper, &one,
                        members->energy_change ? &(Observer){watch_energy, &watch} : NULL, final,
                        &outcome);
        add_outcome(total, &outcome);
        for (size_t i = 0; i < dim; i++)
            members->final[member * dim + i] = final[i].hi;
        if (members->energy_change)
            members->energy_change[member] = watch.largest;
        finish_member(members, member, dim, outcome.status);
    }
    free(values);
    free(final);
}

void stepper_run_members(const Stepper *stepper, const Problem *problem, const Members *members,
                         Outcome *total)
{
    uint64_t repeats = problem->repeats ? problem->repeats : 1;
    double seconds = 0;
    for (uint64_t i = 0; i < repeats; i++) {
        *total = (Outcome){0};
        (stepper->kernel->run_batch ? run_in_lanes : run_one_by_one)(stepper, problem, members,
                                                                     total);
        seconds += total->seconds;
    }
    total->seconds = seconds / (double)repeats;
}
