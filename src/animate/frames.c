#include "animate/frames.h"

#include <math.h>
#include <string.h>

#include "base/interrupt.h"
#include "base/memory.h"
#include "experiment/method_choice.h"
#include "expr/tape.h"
#include "measure/run.h"

/* For a method that the experiment gives no setting for. */
static const double default_dt = 0.01, default_tolerance = 1e-8;

static bool applies(const Experiment *experiment, const Run *run, Text *reason)
{
    return scheme_applies(&run->scheme, experiment->system,
                          experiment->cases[run->case_index].conservative, reason);
}

static bool can_run(const Experiment *experiment, const Run *run)
{
    Text reason = {0};
    bool can = applies(experiment, run, &reason);
    text_free(&reason);
    return can;
}

/* All the runs shown share the first run's case, so that they start alike. */
static Run run_for(const Experiment *experiment, const Method *method)
{
    const Run *first = experiment->runs, *end = first + experiment->run_count;
    bool adaptive = !(method->traits & METHOD_FIXED_STEP);
    Run made = {.case_index = experiment->run_count ? first->case_index : 0,
                .scheme = {.method = method,
                           .adaptive = adaptive,
                           .locate_events = experiment->system->events_act,
                           .libm = experiment->libm},
                .dt = wide_of(default_dt),
                .tolerance = default_tolerance,
                .abs_tolerance = default_tolerance};
    const Run *model = NULL;
    for (const Run *run = first; run < end; run++) {
        if (run->scheme.method == method && can_run(experiment, run)) {
            made.scheme = run->scheme;
            made.scheme.lanes = false;
            model = run;
            break;
        }
        if (!model && run->scheme.adaptive == adaptive)
            model = run;
    }
    if (model) {
        made.dt = model->dt;
        made.tolerance = model->tolerance;
        made.abs_tolerance = model->abs_tolerance;
        made.max_step = model->max_step;
    }
    return made;
}

static Status choose_named(Run *run, const Experiment *experiment, const Method *method, Error *err)
{
    Status status = OK;
    *run = run_for(experiment, method);
    Text reason = {0};
    if (!applies(experiment, run, &reason))
        status = fail(err, BAD_INPUT, "--methods: %s does not apply to this system: %s",
                      method->name, text_get(&reason));
    text_free(&reason);
    return status;
}

/* Without a sweep, the table's first method that is accurate enough to look right. */
static size_t choose_unnamed(Run *runs, size_t most, const Experiment *experiment)
{
    size_t count = 0;
    for (size_t i = 0; i < experiment->run_count && count < most; i++) {
        const Run *run = &experiment->runs[i];
        bool fresh = true;
        for (size_t j = 0; j < count; j++)
            fresh = fresh && runs[j].scheme.method != run->scheme.method;
        if (fresh && can_run(experiment, run))
            runs[count++] = run_for(experiment, run->scheme.method);
    }
    for (size_t i = 0; i < method_count && !count; i++) {
        runs[0] = run_for(experiment, &methods[i]);
        count = methods[i].order >= 4 && can_run(experiment, &runs[0]);
    }
    return count;
}

Status frames_choose_runs(Run *runs, size_t *count, size_t most, const Experiment *experiment,
                          const char *names, Error *err)
{
    if (!names) {
        *count = choose_unnamed(runs, most, experiment);
        return *count ? OK : fail(err, BAD_INPUT, "--methods: name a method");
    }
    MethodChoice choice = {0};
    Status status = choose_listed_methods(&choice, experiment, names, err);
    if (status == OK && choice.count > most)
        status = fail(err, BAD_INPUT, "--methods: an animation shows at most %zu methods", most);
    for (*count = 0; status == OK && *count < choice.count; ++*count)
        status = choose_named(&runs[*count], experiment, choice.items[*count], err);
    free(choice.items);
    return status;
}

typedef struct {
    Frames *frames;
    const System *system;
    size_t wanted, dim, width;
    bool has_energy;
    double interval;
    Tape rhs;
    double *parameters, *work, *slopes;
    double *last; /* the row before the one being seen */
} FrameSampler;

/* Hermite's cubic through two steps. The energy is the method's own, so it is only joined up. */
static void interpolate(FrameSampler *sampler, const double *next, double t)
{
    const double *last = sampler->last;
    double h = next[ROW_TIME] - last[ROW_TIME], s = h > 0 ? (t - last[ROW_TIME]) / h : 1;
    double *from = sampler->slopes, *to = from + sampler->dim;
    row_parameters(sampler->system, last, sampler->parameters);
    memcpy(frames_parameters(sampler->frames, sampler->system, sampler->frames->count),
           sampler->parameters, sampler->system->parameter_count * sizeof(double));
    tape_evaluate(&sampler->rhs, last[ROW_TIME], last + ROW_STATE, sampler->parameters,
                  sampler->work, from);
    tape_evaluate(&sampler->rhs, next[ROW_TIME], next + ROW_STATE, sampler->parameters,
                  sampler->work, to);
    Frames *frames = sampler->frames;
    for (size_t i = 0; i < sampler->dim; i++) {
        double start = last[ROW_STATE + i], rise = next[ROW_STATE + i] - start;
        double bend = (1 - s) * (h * from[i] - rise) + s * (rise - h * to[i]);
        frames->states[frames->count * sampler->dim + i] =
            start + s * rise + (isfinite(bend) ? s * (1 - s) * bend : 0);
    }
    frames->energy_change[frames->count++] =
        !sampler->has_energy ? NAN
                             : (1 - s) * last[ROW_CHANGE(sampler->dim, ENERGY)] +
                                   s * next[ROW_CHANGE(sampler->dim, ENERGY)];
}

static void see_steps(void *context, const double *rows, size_t count)
{
    FrameSampler *sampler = context;
    Frames *frames = sampler->frames;
    size_t width = sampler->width;
    for (const double *row = rows; row < rows + count * width; row += width) {
        if (!frames->count) {
            frames->initial_energy =
                sampler->has_energy ? row[ROW_VALUE(sampler->dim, ENERGY)] : NAN;
            memcpy(sampler->last, row, width * sizeof *row);
        }
        while (frames->count < sampler->wanted &&
               frames->count * sampler->interval <= row[ROW_TIME] * (1 + 1e-6))
            interpolate(sampler, row, frames->count * sampler->interval);
        memcpy(sampler->last, row, width * sizeof *row);
    }
}

static void sample_frames(Frames *frames, const Experiment *experiment, const Stepper *stepper,
                          size_t count, double interval)
{
    const System *system = experiment->system;
    Problem problem = run_problem(experiment, &frames->run);
    problem.duration = wide_of((count - 1) * interval);
    FrameSampler sampler = {.frames = frames,
                            .system = system,
                            .wanted = count,
                            .dim = system->dim,
                            .width = row_width(system),
                            .has_energy = system_has_energy(system),
                            .interval = interval};
    sampler.rhs = tape_new(system->graph, system->rhs, system->dim);
    sampler.work = allocate(sampler.rhs.count, sizeof(double));
    sampler.slopes = allocate(2 * system->dim, sizeof(double));
    sampler.last = allocate(row_width(system), sizeof(double));
    sampler.parameters = allocate(system->parameter_count, sizeof(double));
    for (size_t i = 0; i < system->parameter_count; i++)
        sampler.parameters[i] = problem.values[i].hi;
    Wide *final = allocate(system->dim, sizeof *final);

    stepper_run(stepper, &problem, &(Observer){.see = see_steps, .context = &sampler}, final,
                &frames->outcome);

    free(final);
    free(sampler.parameters);
    free(sampler.last);
    free(sampler.slopes);
    free(sampler.work);
    tape_free(&sampler.rhs);
}

Status frames_record(Frames *out, Experiment *experiment, const Run *run, size_t count,
                     double interval, Error *err)
{
    *out = (Frames){.run = *run,
                    .states = allocate(count * experiment->system->dim, sizeof(double)),
                    .parameters =
                        allocate(count * experiment->system->parameter_count, sizeof(double)),
                    .energy_change = allocate(count, sizeof(double))};
    Stepper *stepper = stepper_new(experiment->system, &run->scheme);
    Status status = stepper_load(stepper, err);
    if (status == OK)
        sample_frames(out, experiment, stepper, count, interval);
    stepper_free(stepper);
    if (status == OK && interrupted())
        return fail(err, INTERRUPTED, "interrupted");
    if (status == OK && !out->count)
        return fail(err, FAILED, "%s could not start: %s", run->scheme.method->name,
                    out->outcome.note);
    return status;
}

void frames_free(Frames *frames)
{
    free(frames->states);
    free(frames->parameters);
    free(frames->energy_change);
    *frames = (Frames){0};
}
