#include "backend/host.h"

#include <float.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "backend/baumgarte.h"
#include "backend/collision.h"
#include "backend/stoppable.h"
#include "base/clock.h"
#include "base/interrupt.h"
#include "base/memory.h"
#include "expr/multiprecision.h"

_Static_assert(sizeof(Wide) == 3 * sizeof(double), "a Wide crosses to kernels as three doubles");

enum { BLOCK_DOUBLES = 4096, POLL_GROWTH = 8, LONGEST_POLL = 4096 };
static const double poll_seconds = 0.01;

/* Grants as many steps as fit in poll_seconds at the pace so far, so that dear steps cannot outrun
 * the time limit, and a timed run of cheap ones hardly reads the clock. LONGEST_POLL bounds the
 * wait where steps turn dear all at once. */
static uint64_t poll(void *context)
{
    Host *host = context;
    double now = clock_seconds(), granted = (double)host->job.granted;
    granted *= fmin(POLL_GROWTH, poll_seconds / (now - host->last_poll));
    host->job.granted = (uint64_t)fmax(1, fmin(granted, LONGEST_POLL));
    host->last_poll = now;
    return interrupted() || now > host->deadline ? 0 : host->job.granted;
}

static void flush(void *context, size_t row_count)
{
    const Host *host = context;
    host->observer->see(host->observer->context, host->job.rows, row_count);
}

static void forget(void *context)
{
    Host *host = context;
    host->forgot |= statics_reset(host->statics);
}

static void reset_between_repeats(Host *host)
{
    bool slow = statics_are_large(host->statics);
    double started = slow ? clock_seconds() : 0;
    statics_reset(host->statics);
    host->deciding_seconds += slow ? clock_seconds() - started : 0;
}

void put_held(const System *system, const double *held, Wide *parameters)
{
    for (size_t i = 0; i < system->parameter_count; i++)
        if (system->symbols[i].held)
            parameters[i] = wide_of(*held++);
}

static void reset_held(double *held, const System *system, const Wide *parameters)
{
    for (size_t i = 0; i < system->parameter_count; i++)
        if (system->symbols[i].held)
            *held++ = parameters[i].hi;
}

static bool has_pole(void *context, size_t member, const double *from, const double *to)
{
    Host *host = context;
    double started = clock_seconds();
    const Wide *parameters = host->parameters + member * host->poles->system->parameter_count;
    double epsilon = precisions[host->scheme->precision].epsilon;
    Wide *now = duplicate(parameters, host->system->parameter_count, sizeof *now);
    if (host->job.held)
        put_held(host->system, host->job.held, now);
    parameters = now;
    host->pole = pole_between(host->poles, parameters, from, to, epsilon);
    if (host->pole.state < 0 && !host->scheme->adaptive)
        host->pole = pole_ahead(host->poles, parameters, from, to[ROW_TIME], epsilon);
    free(now);
    host->deciding_seconds += clock_seconds() - started;
    return host->pole.state >= 0;
}

void host_watch_poles(Host *host, const Poles *poles, const Wide *parameters, size_t count)
{
    size_t width = poles->system->parameter_count;
    bool possible = poles->system->held_count > 0; /* they may come to have any values */
    for (size_t i = 0; i < count && !possible; i++)
        if (i == 0 || memcmp(parameters + i * width, parameters, width * sizeof(Wide)) != 0)
            possible = poles_possible(poles, parameters + i * width);
    host->poles = poles;
    host->parameters = parameters;
    host->job.has_pole = possible ? has_pole : NULL;
}

/* If duration/dt is whole to rounding, that is the count; otherwise one more, shorter step. Either
 * way the last step lands exactly on the end. */
static void plan_steps(Job *job, const Problem *problem, bool adaptive)
{
    if (adaptive && problem->start.hi == 0) { /* MPFR would add a few percent to a short run */
        memcpy(job->start, &problem->start, sizeof job->start);
        memcpy(job->end, &problem->duration, sizeof job->end);
        return;
    }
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
    if (!adaptive)
        memcpy(job->dt, &problem->dt, sizeof job->dt);
    memcpy(job->last_dt, &last_dt, sizeof job->last_dt);
    mpfr_clears(end, duration, dt, (mpfr_ptr)NULL);
}

void host_prepare(Host *host, const Problem *problem, const Stepper *stepper)
{
    const Scheme *scheme = &stepper->scheme;
    *host = (Host){
        .job = {.tolerance = problem->tolerance,
                .abs_tolerance =
                    problem->abs_tolerance > 0 ? problem->abs_tolerance : problem->tolerance,
                .max_step = problem->max_step,
                .step_limit = problem->step_limit,
                .aside = problem->aside,
                .host = host,
                .granted = 1,
                .poll = poll,
                .forget = forget,
                .flush = flush},
        .statics = stepper->statics,
        .system = stepper->system,
        .scheme = scheme,
        .time_limit = problem->time_limit,
    };
    host->job.solve_abs_tolerance = host->job.abs_tolerance;
    plan_steps(&host->job, problem, scheme->adaptive);
    if (scheme->stabilise == STABILISE_BAUMGARTE)
        host->job.gain = baumgarte_gain(stepper->system, scheme, problem);
    host->job.tables = stepper->tables;
    host->job.substep_table = stepper->substep_table;
    host->job.substep_count = stepper->substep_count;
}

Job stepper_job(const Stepper *stepper, const Problem *problem)
{
    Host host;
    host_prepare(&host, problem, stepper);
    host.job.host = NULL;
    return host.job;
}

void host_start_clock(Host *host, double now)
{
    host->last_poll = now;
    host->deadline = host->time_limit > 0 ? now + host->time_limit : INFINITY;
}

static const struct {
    RunStatus status;
    const char *cause;
} endings[END_COUNT] = {
    [END_DONE] = {RUN_OK, ""},
    [END_AT_EVENT] = {RUN_OK, "it was stopped by the event "},
    [END_PILED_UP] = {RUN_FAILED,
                      "events pile up (Zeno): time no longer passes between the firings of "},
    [END_SET_NOT_FINITE] = {RUN_DIVERGED, "a value that is not finite was set by the event "},
    [END_NOT_FINITE] = {RUN_DIVERGED, "the state overflowed or became undefined"},
    [END_SINGULAR] = {RUN_FAILED, "a step passed over a singularity of the equations"},
    [END_UNSOLVED] = {RUN_FAILED, "the implicit solve did not converge"},
    [END_UNPROJECTED] = {RUN_FAILED, "the projection could not reach the starting energy"},
    [END_OFF_CONSTRAINTS] = {RUN_FAILED, "a step could not be brought back onto the constraints"},
    [END_STEP_UNDERFLOW] = {RUN_FAILED, "the step shrank to nothing"},
    [END_CRAWLING] = {RUN_FAILED, "the steps became too small ever to finish"},
    [END_CHATTERING] = {RUN_FAILED,
                        "chattering: a switch is crossed again and again without time passing"},
    [END_UNDECIDED] = {RUN_FAILED, "several switches hold it at once, where the equations allow "
                                   "more than one way to go on"},
    [END_STEP_LIMIT] = {RUN_FAILED, "it used up its budget of steps"},
    [END_LIBRARY] = {RUN_FAILED, "GSL gave up: "},
    [END_STOPPED] = {RUN_TIMED_OUT, "it passed the time limit"},
};

const char *ending_cause(Ending ending)
{
    return endings[ending].cause;
}

void outcome_explain(Outcome *outcome, Ending ending, const Host *host)
{
    const char *detail = "";
    if (ending == END_LIBRARY)
        detail = engine_of(host->scheme->method)
                     ->library->explain(host->job.library_code, host->scheme->adaptive);
    if (ending_is_event(ending))
        detail = host->system->events[host->job.ending_event].name;
    outcome->ending = ending;
    outcome->status = endings[ending].status;
    snprintf(outcome->note, sizeof outcome->note, "%s%s", endings[ending].cause, detail);
}

bool run_here(const Stepper *stepper, const Problem *problem, const Observer *observer, Wide *final,
              Outcome *outcome)
{
    const Scheme *scheme = &stepper->scheme;
    size_t dim = stepper->system->dim;
    Host host;
    Job *job = &host.job;
    host_prepare(&host, problem, stepper);
    host.observer = observer;
    host.time_limit *= fmax(1, (double)problem->repeats);
    job->values = (const double *)problem->values;
    job->scratch = allocate(stepper->kernel->scratch_bytes, 1);
    job->row_capacity = 1 + BLOCK_DOUBLES / row_width(stepper->system);
    job->rows = observer
                    ? allocate(job->row_capacity * row_width(stepper->system), sizeof *job->rows)
                    : NULL;
    const LibraryBinding *binding = engine_of(scheme->method)->library;
    Library *library =
        binding ? binding->open(scheme->method->data, dim, scheme->adaptive ? job->tolerance : 0,
                                job->abs_tolerance)
                : NULL;
    StoppableLibrary stoppable;
    job->library = stoppable_library(&stoppable, library, scheme->method, dim, &host.deadline);
    host_watch_poles(&host, &stepper->poles, problem->values, 1);
    job->held = allocate(stepper->system->held_count, sizeof *job->held);
    Wide *first = allocate(dim, sizeof *first);

    uint64_t repeats = 0;
    double started = clock_seconds();
    host_start_clock(&host, started);
    do {
        job->final = (double *)(repeats ? final : first);
        reset_held(job->held, stepper->system, problem->values);
        if (repeats && host.statics)
            reset_between_repeats(&host);
        stepper->kernel->run(job);
        if (stoppable.stopped)
            job->ending = END_STOPPED;
    } while (++repeats < problem->repeats && job->ending != END_STOPPED && !interrupted());
    double seconds = (clock_seconds() - started - host.deciding_seconds) / (double)repeats;

    bool repeatable = true;
    for (size_t i = 0; i < dim; i++) {
        if (repeats == 1)
            final[i] = first[i];
        repeatable &= wide_difference(final[i], first[i]) == 0;
    }
    *outcome = (Outcome){.t_reached = job->t_reached, .counts = job->counts, .seconds = seconds};
    outcome->pole = host.pole;
    outcome->forgot = host.forgot;
    outcome_explain(outcome, job->ending, &host);
    if (binding)
        binding->close(library);
    free(first);
    free(job->held);
    free(job->rows);
    free(job->scratch);
    return repeatable;
}
