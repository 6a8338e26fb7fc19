#include "subject.h"

#include <stdio.h>
#include <string.h>

#include "base/memory.h"
#include "base/parallel.h"
#include "contest.h"

enum { STEP_LIMIT = 1000000, CHUNK = 256 };

/* The likely fastest first. Each costs a compilation for each system, so those that seldom win are
 * left out, which can only count against pendulab. */
static const char USUAL_METHODS[] = "gauss16-adaptive,gauss16,dprkn12,dop853,verner9,blanes-casas8,"
                                    "blanes-moan6,sofroniou10,rk4,radau5,rodas5p";

static PeerMethod *contenders;

typedef struct {
    const Contest *contest;
    const Stepper *stepper;
    Problem problem;
    int cores;
    Wide *values, *final;  /* of a single run */
    double *member_values; /* the rest are for an ensemble */
    RunStatus *statuses;
    double *states;
    size_t count;
} Prepared;

bool list_has(const char *list, const char *name)
{
    if (!list)
        return true;
    char *padded = string_printf(",%s,", list), *item = string_printf(",%s,", name);
    bool found = strstr(padded, item);
    free(padded);
    free(item);
    return found;
}

static const Stepper *load(const Contest *contest, const Scheme *scheme)
{
    Experiment *experiment = contest->experiment;
    Text note = {0};
    bool applies =
        scheme_applies(scheme, experiment->system, experiment->cases[0].conservative, &note);
    text_free(&note);
    if (!applies)
        return NULL;
    Steppers *steppers = contest->steppers;
    size_t known = steppers->count;
    const Stepper *stepper = steppers_add(steppers, experiment->system, scheme);
    Error err = {0};
    if (steppers->count > known && stepper_load(steppers->items[known].stepper, &err) != OK) {
        fprintf(stderr, "%s\n", err.message);
        exit(FAILED);
    }
    return stepper;
}

static void *prepare(const Work *work, size_t method, double setting)
{
    const Contest *contest = (const Contest *)work;
    Scheme scheme = {.method = method_find(contenders[method].name),
                     .adaptive = !contenders[method].fixed_step,
                     .lanes = work->ensemble};
    const Stepper *stepper = load(contest, &scheme);
    if (!stepper)
        return NULL;
    size_t width = work->parameter_count + work->dim;
    Prepared prepared = {
        .contest = contest,
        .stepper = stepper,
        .problem = {.duration = contest->experiment->cases[0].duration, .step_limit = STEP_LIMIT},
        .cores = 1,
        .values = duplicate(contest->experiment->cases[0].values, width, sizeof(Wide)),
        .final = allocate(work->dim, sizeof(Wide)),
        .member_values = allocate(contest->count * width, sizeof(double)),
        .statuses = allocate(contest->count, sizeof(RunStatus))};
    prepared.problem.values = prepared.values;
    if (scheme.adaptive) {
        prepared.problem.tolerance = setting;
        prepared.problem.abs_tolerance =
            contest->row->stiff ? setting * contenders[method].abs_share : setting;
    } else {
        prepared.problem.dt = wide_of(work->duration / setting);
    }
    return duplicate(&prepared, 1, sizeof prepared);
}

static void *prepare_for_two_cores(const Work *work, size_t method, double setting)
{
    Prepared *prepared = prepare(work, method, setting);
    if (prepared)
        prepared->cores = 2;
    return prepared;
}

static bool run_one(Prepared *prepared, double *state)
{
    const Work *work = &prepared->contest->work;
    for (size_t i = 0; i < work->dim; i++)
        prepared->values[work->parameter_count + i] = wide_of(state[i]);
    Outcome outcome;
    stepper_run(prepared->stepper, &prepared->problem, NULL, prepared->final, &outcome);
    for (size_t i = 0; i < work->dim; i++)
        state[i] = prepared->final[i].hi;
    return outcome.status == RUN_OK;
}

static Status run_chunk(void *context, size_t index, Error *err)
{
    const Prepared *prepared = context;
    const Work *work = &prepared->contest->work;
    size_t first = index * CHUNK, width = work->parameter_count + work->dim;
    double *values = prepared->member_values + first * width;
    Members members = {.count = prepared->count - first < CHUNK ? prepared->count - first : CHUNK,
                       .values = values,
                       .final = prepared->states + first * work->dim,
                       .status = prepared->statuses + first};
    for (size_t i = 0; i < members.count; i++) {
        memcpy(values + i * width, work->parameters, work->parameter_count * sizeof(double));
        memcpy(values + i * width + work->parameter_count, members.final + i * work->dim,
               work->dim * sizeof(double));
    }
    Outcome total;
    stepper_run_members(prepared->stepper, &prepared->problem, &members, &total);
    for (size_t i = 0; i < members.count; i++)
        if (members.status[i] != RUN_OK)
            return fail(err, FAILED, "%s", total.note);
    return OK;
}

static bool run(void *context, double *states, size_t count)
{
    Prepared *prepared = context;
    if (!prepared->contest->work.ensemble)
        return run_one(prepared, states);
    prepared->states = states;
    prepared->count = count;
    Error err = {0};
    return parallel_for((count + CHUNK - 1) / CHUNK, prepared->cores, run_chunk, prepared, &err) ==
           OK;
}

static void release(void *context)
{
    Prepared *prepared = context;
    free(prepared->values);
    free(prepared->final);
    free(prepared->member_values);
    free(prepared->statuses);
    free(prepared);
}

static size_t add_contenders(size_t count, const Method *method)
{
    bool rk4 = strcmp(method->name, "rk4") == 0;
    bool stiff = method->traits & METHOD_NEEDS_JACOBIAN && method->traits & METHOD_ADAPTIVE;
    if (stiff) {
        const PeerMethod variants[] = {FOR_STIFF_WORK(method->name)};
        for (size_t i = 0; i < COUNT_OF(variants); i++)
            *APPEND(contenders, count) = variants[i];
        return count;
    }
    if (method->traits & METHOD_ADAPTIVE)
        *APPEND(contenders, count) = (PeerMethod){method->name, .fixed_step = false};
    if (method->traits & METHOD_FIXED_STEP)
        *APPEND(contenders, count) = (PeerMethod){method->name, .fixed_step = true, .rk4 = rk4};
    return count;
}

Status subject_new(Peer *out, const char *only, Error *err)
{
    size_t count = 0;
    char *names = string_copy(only ? only : USUAL_METHODS), *rest = names;
    Status status = OK;
    for (const char *name; status == OK && (name = strsep(&rest, ","));) {
        const Method *method = method_find(name);
        if (method && method->engine != ENGINE_GSL)
            count = add_contenders(count, method);
        else
            status = fail(err, BAD_INPUT, "pendulab has no method of its own called %s", name);
    }
    free(names);
    *out = (Peer){PENDULAB_VERSION, contenders, count, prepare, run, release};
    return status;
}

Peer subject_on_two_cores(Peer subject)
{
    subject.prepare = prepare_for_two_cores;
    return subject;
}
