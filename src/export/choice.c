#include "export/choice.h"

#include <string.h>

#include "expr/constant.h"

static bool is_exportable(Precision precision)
{
    return precision == PRECISION_DOUBLE || precision == PRECISION_FLOAT;
}

/* The file's run that is most like the one asked for; NULL if it has none with this method. */
static const Run *likest_run(const Experiment *experiment, const Run *wanted,
                             const ExportRequest *request)
{
    const Run *best = NULL;
    int most = -1;
    for (const Run *run = experiment->runs; run < experiment->runs + experiment->run_count; run++) {
        const Scheme *scheme = &run->scheme;
        if (scheme->method != wanted->scheme.method || scheme->adaptive != wanted->scheme.adaptive)
            continue;
        bool same_setting =
            scheme->adaptive ? run->tolerance == wanted->tolerance : run->dt.hi == wanted->dt.hi;
        bool precision = request->precision ? scheme->precision == wanted->scheme.precision
                                            : is_exportable(scheme->precision);
        int likeness = 16 * precision +
                       8 * (scheme->locate_events == wanted->scheme.locate_events) +
                       4 * same_setting + 2 * (scheme->precision == wanted->scheme.precision) +
                       !scheme->compensated;
        if (likeness > most)
            best = run, most = likeness;
    }
    return best;
}

static void take_options(Run *run, const Run *like, const ExportRequest *request)
{
    if (!request->precision && is_exportable(like->scheme.precision))
        run->scheme.precision = like->scheme.precision;
    if (!request->events)
        run->scheme.locate_events = like->scheme.locate_events;
    run->scheme.compensated = like->scheme.compensated;
    run->scheme.stabilise = like->scheme.stabilise;
    run->max_step = like->max_step;
    if (like->abs_tolerance != like->tolerance)
        run->abs_tolerance = like->abs_tolerance;
}

/* What `recommend` searches with: the options on which the file's runs agree. */
static void take_shared_options(Run *run, const Experiment *experiment)
{
    bool single = experiment->run_count > 0, compensated = single;
    for (size_t i = 0; i < experiment->run_count; i++) {
        single &= experiment->runs[i].scheme.precision == PRECISION_FLOAT;
        compensated &= experiment->runs[i].scheme.compensated;
    }
    const EngineDescriptor *engine = engine_of(run->scheme.method);
    run->scheme.precision = single && !engine->why_double_only ? PRECISION_FLOAT : PRECISION_DOUBLE;
    run->scheme.compensated = compensated && !engine->why_no_compensation;
    run->scheme.locate_events = experiment->system->switch_count || experiment->system->events_act;
}

static Status read_options(Run *run, const Experiment *experiment, const ExportRequest *request,
                           Error *err)
{
    if (request->precision && strcmp(request->precision, "float") != 0 &&
        strcmp(request->precision, "double") != 0)
        return fail(err, BAD_INPUT,
                    "pendulab export: --precision needs float or double, not \"%s\": C does not "
                    "say how wide the others are",
                    request->precision);
    if (request->events && strcmp(request->events, "ignore") != 0 &&
        strcmp(request->events, "locate") != 0)
        return fail(err, BAD_INPUT, "pendulab export: --events needs ignore or locate, not \"%s\"",
                    request->events);
    if (request->precision)
        run->scheme.precision = *request->precision == 'f' ? PRECISION_FLOAT : PRECISION_DOUBLE;
    if (request->events)
        run->scheme.locate_events = *request->events == 'l';
    if (!request->dt)
        return OK;
    Place place = {"--dt", 0};
    Status status = constant_wide(&run->dt, request->dt, UNIT_TIME, place, err);
    if (status == OK && !(run->dt.hi > 0))
        return fail_at(err, place, "the step must be above 0, even for a run that goes backward");
    if (status == OK && experiment->cases[0].duration.hi / run->dt.hi > EXPERIMENT_STEP_LIMIT)
        return fail_at(err, place, "this would take more than %g steps", EXPERIMENT_STEP_LIMIT);
    return status;
}

Status choose_run(Run *out, const Experiment *experiment, const ExportRequest *request, Error *err)
{
    if (!request->method || !request->dt == !(request->tolerance > 0))
        return fail(err, BAD_INPUT,
                    "pendulab export: give --method M, and either --dt H or --tolerance T\n"
                    "  `pendulab recommend FILE --path-error 1e-4` finds them.");
    if (request->tolerance >= 1)
        return fail(err, BAD_INPUT, "pendulab export: --tolerance must be below 1");
    const Method *method =
        method_require(request->method, experiment->own_methods, experiment->own_method_count,
                       (Place){"--method", 0}, err);
    if (!method)
        return BAD_INPUT;
    if (engine_of(method)->users_code)
        return fail(err, BAD_INPUT,
                    "pendulab export: %s is your own C, in %s, which may keep globals and include "
                    "other files, so it cannot be exported\n  A method that is given by its "
                    "coefficients, in a [method] section, can be.",
                    method->name, method->source);
    *out = (Run){.scheme = {.method = method, .adaptive = !request->dt, .libm = true},
                 .tolerance = request->tolerance,
                 .abs_tolerance = request->tolerance};
    take_shared_options(out, experiment);
    Status status = read_options(out, experiment, request, err);
    const Run *like = status == OK ? likest_run(experiment, out, request) : NULL;
    if (like)
        take_options(out, like, request);
    return status;
}
