#include "study/frames.h"

#include <ctype.h>
#include <math.h>
#include <string.h>

#include "base/interrupt.h"
#include "base/memory.h"
#include "expr/tape.h"
#include "study/measure.h"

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
                .scheme = {.method = method, .adaptive = adaptive, .libm = experiment->libm},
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
    }
    return made;
}

static Status find_method(const Method **out, const Experiment *experiment, const char *name,
                          Error *err)
{
    Suggestion suggestion = {.word = name};
    *out = method_find(name);
    for (size_t i = 0; i < experiment->own_method_count; i++) {
        if (strcasecmp(experiment->own_methods[i]->name, name) == 0)
            *out = experiment->own_methods[i];
        suggestion_offer(&suggestion, experiment->own_methods[i]->name);
    }
    if (*out)
        return OK;
    for (size_t i = 0; i < method_count; i++)
        suggestion_offer(&suggestion, methods[i].name);
    if (suggestion.best)
        return fail(err, BAD_INPUT, "--methods: unknown method \"%s\"; did you mean %s?", name,
                    suggestion.best);
    return fail(err, BAD_INPUT, "--methods: unknown method \"%s\"; see `pendulab list methods`",
                name);
}

static Status choose_named(Run *run, const Experiment *experiment, const char *name, Error *err)
{
    const Method *method = NULL;
    Status status = find_method(&method, experiment, name, err);
    if (status != OK)
        return status;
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
    *count = names ? 0 : choose_unnamed(runs, most, experiment);
    char *list = string_copy(names), *rest = list;
    Status status = OK;
    for (char *name; status == OK && (name = strsep(&rest, ","));) {
        name += strspn(name, " ");
        for (char *end = name + strlen(name); end > name && isspace((unsigned char)end[-1]);)
            *--end = '\0';
        if (*name && *count == most)
            status =
                fail(err, BAD_INPUT, "--methods: an animation shows at most %zu methods", most);
        else if (*name)
            status = choose_named(&runs[(*count)++], experiment, name, err);
    }
    free(list);
    return status == OK && !*count ? fail(err, BAD_INPUT, "--methods: name a method") : status;
}

typedef struct {
    Frames *frames;
    size_t wanted, dim;
    double interval;
    Tape rhs;
    double *parameters, *work, *slopes;
    double *last; /* the row before the one being seen */
} Camera;

/* Hermite's cubic through two steps. The energy is the method's own, so it is only joined up. */
static void interpolate(Camera *camera, const double *next, double t)
{
    const double *last = camera->last;
    double h = next[ROW_TIME] - last[ROW_TIME], s = h > 0 ? (t - last[ROW_TIME]) / h : 1;
    double *from = camera->slopes, *to = from + camera->dim;
    tape_evaluate(&camera->rhs, last[ROW_TIME], last + ROW_STATE, camera->parameters, camera->work,
                  from);
    tape_evaluate(&camera->rhs, next[ROW_TIME], next + ROW_STATE, camera->parameters, camera->work,
                  to);
    Frames *frames = camera->frames;
    for (size_t i = 0; i < camera->dim; i++) {
        double start = last[ROW_STATE + i], rise = next[ROW_STATE + i] - start;
        double bend = (1 - s) * (h * from[i] - rise) + s * (rise - h * to[i]);
        frames->states[frames->count * camera->dim + i] =
            start + s * rise + (isfinite(bend) ? s * (1 - s) * bend : 0);
    }
    frames->energy_change[frames->count++] =
        (1 - s) * last[ROW_ENERGY_CHANGE] + s * next[ROW_ENERGY_CHANGE];
}

static void see_steps(void *context, const double *rows, size_t count)
{
    Camera *camera = context;
    Frames *frames = camera->frames;
    size_t width = ROW_STATE + camera->dim;
    for (const double *row = rows; row < rows + count * width; row += width) {
        if (!frames->count) {
            frames->initial_energy = row[ROW_ENERGY];
            memcpy(camera->last, row, width * sizeof *row);
        }
        while (frames->count < camera->wanted &&
               frames->count * camera->interval <= row[ROW_TIME] * (1 + 1e-6))
            interpolate(camera, row, frames->count * camera->interval);
        memcpy(camera->last, row, width * sizeof *row);
    }
}

static void film(Frames *frames, const Experiment *experiment, const Stepper *stepper, size_t count,
                 double interval)
{
    const System *system = experiment->system;
    Problem problem = run_problem(experiment, &frames->run);
    problem.duration = wide_of((count - 1) * interval);
    Camera camera = {.frames = frames, .wanted = count, .dim = system->dim, .interval = interval};
    camera.rhs = tape_new(system->graph, system->rhs, system->dim);
    camera.work = allocate(camera.rhs.count, sizeof(double));
    camera.slopes = allocate(2 * system->dim, sizeof(double));
    camera.last = allocate(ROW_STATE + system->dim, sizeof(double));
    camera.parameters = allocate(system->parameter_count, sizeof(double));
    for (size_t i = 0; i < system->parameter_count; i++)
        camera.parameters[i] = problem.values[i].hi;
    Wide *final = allocate(system->dim, sizeof *final);

    stepper_run(stepper, &problem, &(Observer){see_steps, &camera}, final, &frames->outcome);

    free(final);
    free(camera.parameters);
    free(camera.last);
    free(camera.slopes);
    free(camera.work);
    tape_free(&camera.rhs);
}

Status frames_record(Frames *out, Experiment *experiment, const Run *run, size_t count,
                     double interval, Error *err)
{
    *out = (Frames){.run = *run,
                    .states = allocate(count * experiment->system->dim, sizeof(double)),
                    .energy_change = allocate(count, sizeof(double))};
    Stepper *stepper = stepper_new(experiment->system, &run->scheme);
    Status status = stepper_load(stepper, err);
    if (status == OK)
        film(out, experiment, stepper, count, interval);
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
    free(frames->energy_change);
    *frames = (Frames){0};
}
