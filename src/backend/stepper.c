#include "backend/stepper.h"

#include <dlfcn.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "backend/compile.h"
#include "backend/host.h"
#include "backend/isolate.h"
#include "backend/side_step.h"
#include "base/clock.h"
#include "base/memory.h"
#include "model/elapsed.h"

static PendulabRows *rows_of_tables(const ExprGraph *graph)
{
    PendulabRows *rows = NULL;
    size_t count = 0;
    for (const LookupTable *table; (table = graph_table(graph, count));) {
        size_t last = table->count - 1;
        double span = table->x[last] - table->x[0], density = span > 0 ? (double)last / span : 0;
        *APPEND(rows, count) = (PendulabRows){table->x, table->y, (int)table->count, density};
    }
    return rows;
}

Stepper *stepper_new(System *system, const Scheme *scheme)
{
    Stepper *stepper = allocate(1, sizeof *stepper);
    *stepper =
        (Stepper){.system = system, .scheme = *scheme, .source = kernel_source(system, scheme)};
    stepper->poles = poles_new(system);
    stepper->recordings = recordings_new(system);
    if (stepper->recordings.count && !method_steps_aside(scheme->method)) {
        Scheme stand_in = stand_in_scheme(scheme);
        stepper->stand_in = stepper_new(system, &stand_in);
    }
    stepper->tables = rows_of_tables(system->graph);
    stepper->substep_table = substep_table(scheme->method, &stepper->substep_count);
    return stepper;
}

static Status load_kernel(Stepper *stepper, const KernelSource *source, bool draft, Error *err)
{
    Status status = kernel_load(&stepper->kernel, &stepper->library, source, draft, err);
    stepper->draft = draft;
    if (status == OK && engine_of(stepper->scheme.method)->users_code)
        stepper->statics = statics_new(stepper->library);
    return status;
}

static void unload_kernel(Stepper *stepper)
{
    statics_free(stepper->statics);
    if (stepper->library)
        dlclose(stepper->library);
    stepper->statics = NULL;
    stepper->library = NULL;
    stepper->kernel = NULL;
}

static Status ensure_kernel(Stepper *stepper, const KernelSource *source, bool may_draft,
                            Error *err)
{
    if (stepper->draft && !may_draft)
        unload_kernel(stepper);
    if (stepper->kernel)
        return OK;
    return load_kernel(stepper, source, may_draft && kernel_draft_is_quicker(source), err);
}

static Status ensure_kernels(Stepper *stepper, bool may_draft, Error *err)
{
    Status status = stepper->stand_in ? ensure_kernels(stepper->stand_in, may_draft, err) : OK;
    if (stepper->source.sliding && !stepper->sliding)
        stepper->sliding = duplicate(stepper, 1, sizeof *stepper);
    if (status == OK && stepper->sliding)
        status = ensure_kernel(stepper->sliding, stepper->source.sliding, may_draft, err);
    return status == OK ? ensure_kernel(stepper, &stepper->source, may_draft, err) : status;
}

Status stepper_load(Stepper *stepper, Error *err)
{
    return ensure_kernels(stepper, false, err);
}

Status stepper_load_draft(Stepper *stepper, Error *err)
{
    return ensure_kernels(stepper, true, err);
}

void stepper_list_kernels(const Stepper *stepper, bool may_draft, WantedKernels *wanted)
{
    if (stepper->kernel && (may_draft || !stepper_is_draft(stepper)))
        return;
    if (stepper->stand_in)
        stepper_list_kernels(stepper->stand_in, may_draft, wanted);
    for (const KernelSource *source = &stepper->source; source; source = source->sliding)
        *APPEND(wanted->items, wanted->count) = (WantedKernel){source, may_draft};
}

bool stepper_is_draft(const Stepper *stepper)
{
    return stepper->draft || (stepper->sliding && stepper->sliding->draft);
}

void stepper_free(Stepper *stepper)
{
    if (!stepper)
        return;
    unload_kernel(stepper);
    if (stepper->sliding)
        unload_kernel(stepper->sliding);
    free(stepper->sliding);
    kernel_source_free(&stepper->source);
    poles_free(&stepper->poles);
    recordings_free(&stepper->recordings);
    stepper_free(stepper->stand_in);
    free(stepper->tables);
    free(stepper->substep_table);
    free(stepper);
}

static void run_kernel(const Stepper *stepper, const Problem *problem, const Observer *observer,
                       Wide *final, Outcome *outcome)
{
    if (engine_of(stepper->scheme.method)->users_code)
        run_isolated(stepper, problem, observer, final, outcome);
    else
        run_here(stepper, problem, observer, final, outcome);
}

/* Only a trial can tell whether a run slides. That is no part of its cost. */
static void run_or_slide(const Stepper *stepper, const Problem *problem, const Observer *observer,
                         Wide *final, Outcome *outcome)
{
    bool slides = false;
    if (stepper->sliding) {
        Problem trial = *problem;
        trial.repeats = 1;
        run_kernel(stepper, &trial, NULL, final, outcome);
        slides = run_slides(stepper, outcome->ending, outcome->counts);
        if (!slides && !observer && problem->repeats <= 1)
            return;
    }
    run_kernel(slides ? stepper->sliding : stepper, problem, observer, final, outcome);
    outcome->slid = slides;
}

void outcome_add_time(Outcome *outcome, const System *system, const Wide *parameters)
{
    size_t length = strlen(outcome->note);
    bool at_event = ending_is_event(outcome->ending);
    snprintf(
        outcome->note + length, sizeof outcome->note - length, ", %s t = %s",
        at_event ? "at" : "after",
        timeline_text(system_timeline(system, parameters), outcome->t_reached, at_event ? 10 : 6)
            .text);
}

void stepper_run(const Stepper *stepper, const Problem *problem, const Observer *observer,
                 Wide *final, Outcome *outcome)
{
    const Scheme *scheme = &stepper->scheme;
    const PrecisionInfo *precision = &precisions[scheme->precision];
    memcpy(final, problem->values + stepper->system->parameter_count,
           stepper->system->dim * sizeof *final);
    *outcome = (Outcome){.status = RUN_UNSUPPORTED, .t_reached = problem->start.hi};
    /* Such a run would claim an accuracy that it cannot have, or never end. */
    if (scheme->adaptive && problem->tolerance < precision->epsilon) {
        snprintf(outcome->note, sizeof outcome->note,
                 "the tolerance is finer than %s can resolve (%.2g)", precision->name,
                 precision->epsilon);
        return;
    }
    if (!stepper->kernel->run) {
        snprintf(outcome->note, sizeof outcome->note, "this kernel runs ensembles only");
        return;
    }
    FiringFinder *finder = observer && observer->fired && stepper->system->user_event_count
                               ? firing_finder_new(stepper, problem, observer)
                               : NULL;
    const Observer finding = {.see = firing_finder_see, .context = finder};
    observer = finder ? &finding : observer;
    run_or_slide(stepper, problem, observer, final, outcome);
    outcome->missed_firings = finder && !firing_finder_finish(finder);
    if (outcome->status != RUN_OK || ending_is_event(outcome->ending))
        outcome_add_time(outcome, stepper->system, problem->values);
}

void stepper_time(const Stepper *stepper, const Problem *problem, Wide *final, Outcome *outcome)
{
    long preemptions = clock_thread_preemptions();
    double started = clock_thread_seconds();
    stepper_run(stepper, problem, NULL, final, outcome);
    double own = (clock_thread_seconds() - started) / fmax((double)problem->repeats, 1);
    if (clock_thread_preemptions() > preemptions && !engine_of(stepper->scheme.method)->users_code)
        outcome->seconds = fmin(outcome->seconds, own);
}
