#include "backend/stepper.h"

#include <dlfcn.h>
#include <float.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "backend/compile.h"
#include "backend/gsl.h"
#include "backend/loaded.h"
#include "base/clock.h"
#include "base/interrupt.h"
#include "base/memory.h"
#include "expr/multiprecision.h"

_Static_assert(sizeof(Wide) == 3 * sizeof(double), "a Wide crosses to kernels as three doubles");
_Static_assert((int)ROW_STATE == (int)COLUMN_STATE && (int)ROW_KINETIC == (int)COLUMN_KINETIC,
               "observers see the kernel's rows");

enum { BLOCK_DOUBLES = 4096, LONGEST_POLL = 1 << 18 };
static const double poll_seconds = 0.01;

Stepper *stepper_new(System *system, const Scheme *scheme)
{
    Stepper *stepper = allocate(1, sizeof *stepper);
    *stepper =
        (Stepper){.system = system, .scheme = *scheme, .source = kernel_source(system, scheme)};
    return stepper;
}

Status stepper_load(Stepper *stepper, Error *err)
{
    return stepper->kernel
               ? OK
               : kernel_load(&stepper->kernel, &stepper->library, &stepper->source, err);
}

void stepper_free(Stepper *stepper)
{
    if (!stepper)
        return;
    if (stepper->library)
        dlclose(stepper->library);
    kernel_source_free(&stepper->source);
    free(stepper);
}

/* Polls ever more rarely while they come quickly, so that a timed run hardly reads the clock. */
static uint64_t poll(void *context)
{
    Host *host = context;
    double now = clock_seconds();
    if (host->last_poll == 0)
        host->deadline = host->time_limit > 0 ? now + host->time_limit : INFINITY;
    else if (now - host->last_poll < poll_seconds && host->poll_steps < LONGEST_POLL)
        host->poll_steps *= 8;
    host->last_poll = now;
    return interrupted() || now > host->deadline ? 0 : host->poll_steps;
}

static void flush(void *context, size_t row_count)
{
    const Host *host = context;
    host->observer->see(host->observer->context, host->job.rows, row_count);
}

/* If duration/dt is whole to rounding, that is the count; otherwise one more, shorter step. Either
 * way the last step lands exactly on the end. */
static void plan_steps(Job *job, const Problem *problem, bool adaptive)
{
    mpfr_t end, duration, dt;
    mpfr_inits2(WIDE_BITS, end, duration, dt, (mpfr_ptr)NULL);
    wide_to_mp(end, problem->start);
    wide_to_mp(duration, problem->duration);
    wide_to_mp(dt, problem->dt);
    mpfr_add(end, end, duration, MPFR_RNDN);
    Wide end_time = wide_from_mp(end), last_dt = {0};
    if (!adaptive) {
        double ratio = fmin(problem->duration.hi / problem->dt.hi, 0x1p62), whole = round(ratio);
        double count = fabs(ratio - whole) <= 8 * DBL_EPSILON * whole ? whole : ceil(ratio);
        job->step_count = count >= 1 ? (uint64_t)count : 0;
        mpfr_mul_d(dt, dt, count - 1, MPFR_RNDN);
        mpfr_sub(duration, duration, dt, MPFR_RNDN);
        last_dt = wide_from_mp(duration);
    }
    memcpy(job->start, &problem->start, sizeof job->start);
    memcpy(job->end, &end_time, sizeof job->end);
    memcpy(job->dt, &problem->dt, sizeof job->dt);
    memcpy(job->last_dt, &last_dt, sizeof job->last_dt);
    mpfr_clears(end, duration, dt, (mpfr_ptr)NULL);
}

void host_prepare(Host *host, const Problem *problem, bool adaptive)
{
    *host = (Host){
        .job = {.tolerance = problem->tolerance,
                .abs_tolerance =
                    problem->abs_tolerance > 0 ? problem->abs_tolerance : problem->tolerance,
                .step_limit = problem->step_limit,
                .host = host,
                .poll = poll,
                .flush = flush},
        .time_limit = problem->time_limit,
    };
    plan_steps(&host->job, problem, adaptive);
}

void host_restart_clock(Host *host)
{
    host->last_poll = 0;
    host->poll_steps = FIRST_POLL;
}

static const struct {
    RunStatus status;
    const char *cause;
} endings[END_COUNT] = {
    [END_DONE] = {RUN_OK, ""},
    [END_NOT_FINITE] = {RUN_DIVERGED, "the state overflowed or became undefined"},
    [END_SINGULAR] = {RUN_FAILED,
                      "the system turned singular (a mass or a divisor passed through 0)"},
    [END_UNSOLVED] = {RUN_FAILED, "the implicit solve did not converge (dt is too large for it)"},
    [END_UNPROJECTED] = {RUN_FAILED, "the projection could not reach the starting energy"},
    [END_STEP_UNDERFLOW] = {RUN_FAILED,
                            "the step shrank to nothing (a singularity, or too tight a tolerance)"},
    [END_CRAWLING] =
        {RUN_FAILED,
         "the steps became too small ever to finish (a stiff, singular or chattering system)"},
    [END_CHATTERING] = {RUN_FAILED,
                        "chattering: a switch is crossed again and again without time passing"},
    [END_STEP_LIMIT] = {RUN_FAILED, "it used up its budget of steps"},
    [END_LIBRARY] = {RUN_FAILED, "GSL gave up: "},
    [END_STOPPED] = {RUN_TIMED_OUT, "it passed the time limit"},
};

void outcome_explain(Outcome *outcome, Ending ending, const Host *host, bool adaptive)
{
    outcome->status = endings[ending].status;
    outcome->note[0] = '\0';
    if (ending != END_DONE)
        snprintf(outcome->note, sizeof outcome->note, "%s%s", endings[ending].cause,
                 ending == END_LIBRARY ? gsl_library_explain(host->job.library_code, adaptive)
                                       : "");
}

bool run_here(const Stepper *stepper, const Problem *problem, const Observer *observer, Wide *final,
              Outcome *outcome)
{
    const Scheme *scheme = &stepper->scheme;
    size_t dim = stepper->system->dim;
    Host host;
    Job *job = &host.job;
    host_prepare(&host, problem, scheme->adaptive);
    host.observer = observer;
    job->values = (const double *)problem->values;
    job->scratch = allocate(stepper->kernel->scratch_bytes, 1);
    job->row_capacity = 1 + BLOCK_DOUBLES / (ROW_STATE + dim);
    job->rows =
        observer ? allocate(job->row_capacity * (ROW_STATE + dim), sizeof *job->rows) : NULL;
    Library *library =
        scheme->method->engine != ENGINE_GSL
            ? NULL
            : gsl_library_new(scheme->method->data, dim, scheme->adaptive ? job->tolerance : 0,
                              job->abs_tolerance);
    job->library = library;
    Wide *first = allocate(dim, sizeof *first);

    uint64_t repeats = 0;
    double started = clock_seconds();
    do {
        job->final = (double *)(repeats ? final : first);
        host_restart_clock(&host);
        stepper->kernel->run(job);
    } while (++repeats < problem->repeats && job->ending != END_STOPPED);
    double seconds = (clock_seconds() - started) / (double)repeats;

    bool repeatable = true;
    for (size_t i = 0; i < dim; i++) {
        if (repeats == 1)
            final[i] = first[i];
        repeatable &= wide_difference(final[i], first[i]) == 0;
    }
    *outcome = (Outcome){.t_reached = job->t_reached,
                         .steps = job->counts.steps,
                         .rejected = job->counts.rejected,
                         .evaluations = job->counts.evaluations,
                         .jacobians = job->counts.jacobians,
                         .events = job->counts.crossings,
                         .seconds = seconds};
    outcome_explain(outcome, job->ending, &host, scheme->adaptive);
    gsl_library_free(library);
    free(first);
    free(job->rows);
    free(job->scratch);
    return repeatable;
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
    if (scheme->method->engine == ENGINE_USER_C)
        run_isolated(stepper, problem, observer, final, outcome);
    else
        run_here(stepper, problem, observer, final, outcome);
    size_t length = strlen(outcome->note);
    if (outcome->status != RUN_OK)
        snprintf(outcome->note + length, sizeof outcome->note - length, ", after t = %.6g",
                 outcome->t_reached);
}
