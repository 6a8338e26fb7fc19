#include "check/match.h"

#include <limits.h>
#include <math.h>
#include <string.h>

#include "base/interrupt.h"
#include "base/memory.h"
#include "check/row_times.h"
#include "check/samples.h"

enum { HIGHEST_COMMON_ORDER = 5, MOST_ROWS_MISSING = 100 };

/* How far the file's steps are from the true motion, in units of its rounding: too little to tell
 * methods apart, and enough for only one formula to fit. */
static const double faint = 10, telling = 1e3;
/* A method that leaves less than this share of the steps' error is near. */
static const double near_share = 0.01;

typedef struct {
    Experiment *experiment;
    Steppers *steppers;
    int jobs;
    RowSamples samples;
    int ruled_out_from; /* methods of this order or more are far too accurate */
    bool feeds_back;    /* see has_feedback */
    const Method *commonest;
    MethodMatch *match;
    MethodFit nearest;
    double nearest_share;
} MethodSearch;

/* Such a method shows how small an error its order gives here. */
static bool is_yardstick(const Method *method)
{
    return !method->own &&
           method->traits == (method->traits & (METHOD_FIXED_STEP | METHOD_ADAPTIVE)) &&
           (method->engine == ENGINE_RUNGE_KUTTA || method->engine == ENGINE_TEXTBOOK);
}

static void rule_out(MethodSearch *search, const Method *method, const Replay *replay)
{
    if (!is_yardstick(method))
        return;
    double share = samples_distance(&search->samples, replay, false) / search->samples.file_error;
    int order = share < 1e-3 ? method->order : method->order + 1;
    if (share < 0.03 && order < search->ruled_out_from)
        search->ruled_out_from = order;
}

static void try_method(MethodSearch *search, const Method *method, const Stepper *stepper)
{
    Replay replay = search->samples.flow;
    replay.stepper = stepper;
    replay.adaptive = false;
    rule_out(search, method, &replay);
    double estimate =
        estimate_substeps(&search->samples, replay, method->order ? method->order : 2);
    const double tried[] = {1, estimate, estimate - 1, estimate + 1};
    for (size_t k = 0; k < (search->samples.flow.trajectory->even.count ? COUNT_OF(tried) : 1);
         k++) {
        if (!fits_samples(&search->samples, replay, tried[k]))
            continue;
        bool pinned = tried[k] == 1 || (!fits_samples(&search->samples, replay, tried[k] - 1) &&
                                        !fits_samples(&search->samples, replay, tried[k] + 1));
        *APPEND(search->match->fits, search->match->fit_count) =
            (MethodFit){method, pinned ? tried[k] : NAN};
        return;
    }
    replay.substeps = estimate;
    double share = samples_distance(&search->samples, &replay, true) / search->samples.file_error;
    /* Many steps to a row can be tuned to pass for another method. */
    if (share < search->nearest_share && estimate == 1) {
        search->nearest = (MethodFit){method, estimate};
        search->nearest_share = share;
    }
}

static Scheme scheme_for(const Experiment *experiment, const Method *method, bool adaptive)
{
    const System *system = experiment->system;
    return (Scheme){method, .adaptive = adaptive, .libm = experiment->libm,
                    .locate_events = adaptive && (system->switch_count || system->event_count)};
}

static bool applies(const Experiment *experiment, const Scheme *scheme)
{
    Text note = {0};
    bool sound = scheme_applies(scheme, experiment->system, experiment->cases->conservative, &note);
    text_free(&note);
    return sound;
}

/* Leaves out what is another method under a second name: two half steps of it, or the same steps on
 * this system. A user's C may have a memory, which a stretch cannot begin with. */
static bool is_candidate(const Experiment *experiment, const Method *method)
{
    Scheme scheme = scheme_for(experiment, method, false);
    return applies(experiment, &scheme) && !(method->traits & METHOD_STEP_DOUBLING) &&
           !engine_of(method)->users_code &&
           !(method->engine == ENGINE_SYMPLECTIC_EULER && experiment->system->partition.separable);
}

static Status try_methods(MethodSearch *search, const Method *const *list, size_t count, Error *err)
{
    Experiment *experiment = search->experiment;
    const Stepper **steppers = allocate(count, sizeof *steppers);
    for (size_t i = 0; i < count; i++) {
        Scheme scheme = scheme_for(experiment, list[i], false);
        steppers[i] = steppers_add(search->steppers, experiment->system, &scheme);
    }
    Status status = steppers_load(search->steppers, search->jobs, (Progress){0}, err);
    for (size_t i = 0; status == OK && i < count && !interrupted(); i++)
        try_method(search, list[i], steppers[i]);
    free(steppers);
    return status;
}

/* Methods are compiled in turns, the likeliest first. Those that coincide on a linear system share
 * a turn, as midpoint and heun do. */
static int turn_of(const MethodSearch *search, const Method *method)
{
    if (method->own || method == search->commonest)
        return 0;
    if (method->order > 2)
        return 2 * method->order - is_yardstick(method);
    return is_yardstick(method) ? 1 : method->traits & METHOD_NEEDS_PARTITION ? 2 : 3;
}

/* Whether a method that has not been tried could still fit. */
static bool is_worth_trying(const MethodSearch *search, const Method *method)
{
    const MethodMatch *match = search->match;
    if (method->order >= search->ruled_out_from || !is_candidate(search->experiment, method))
        return false;
    if (match->fit_count == 0)
        return true;
    bool same_order = method->order == match->fits->method->order;
    if (search->samples.clarity >= telling)
        return same_order && method->order <= 2 && !search->feeds_back;
    return match->fits->substeps == 1 ? same_order : method->order <= HIGHEST_COMMON_ORDER;
}

static Status try_all(MethodSearch *search, Error *err)
{
    const Experiment *experiment = search->experiment;
    size_t total = method_count + experiment->own_method_count;
    const Method **list = allocate(total, sizeof *list);
    Status status = OK;
    for (int turn = 0, last = 0; status == OK && turn <= last && !interrupted(); turn++) {
        size_t count = 0;
        for (size_t i = 0; i < total; i++) {
            const Method *method =
                i < method_count ? &methods[i] : experiment->own_methods[i - method_count];
            int own = turn_of(search, method);
            last = own > last ? own : last;
            if (own == turn && is_worth_trying(search, method))
                list[count++] = method;
        }
        status = try_methods(search, list, count, err);
    }
    free(list);
    return status;
}

static bool confirm(MethodSearch *search, MethodFit fit)
{
    MethodMatch *match = search->match;
    Scheme scheme = scheme_for(search->experiment, fit.method, false);
    Replay replay = search->samples.flow;
    replay.stepper = steppers_add(search->steppers, search->experiment->system, &scheme);
    replay.adaptive = false;
    replay.substeps = fit.substeps;
    RowStretch failed = {0};
    if (!replay.trajectory->complete ||
        fits_file(&search->samples, &replay, &failed, &match->every_row))
        return true;
    if (match->failed_to == 0) {
        match->failed_from = row_time(replay.trajectory, failed.from);
        match->failed_to = row_time(replay.trajectory, failed.to);
    }
    return false;
}

/* A fit that leaves the number of steps open has had one more number to choose, so any other comes
 * before it. */
static void decide(MethodSearch *search, MethodMatch *match)
{
    size_t confirmed = 0;
    MethodFit failed = {0};
    for (size_t i = 0; i < match->fit_count; i++) {
        if (isnan(match->fits[i].substeps))
            continue;
        if (confirm(search, match->fits[i]))
            match->fits[confirmed++] = match->fits[i];
        else if (!failed.method)
            failed = match->fits[i];
    }
    if (confirmed) {
        match->kind = confirmed == 1 ? MATCH_ONE : MATCH_SEVERAL;
        match->fit_count = confirmed;
    } else if (failed.method) {
        match->kind = MATCH_IN_PARTS;
        match->fits[0] = failed;
        match->fit_count = 1;
    } else if (match->fit_count) {
        match->kind = MATCH_SEVERAL;
    } else if (search->nearest.method) {
        match->kind = MATCH_NEARLY;
        *APPEND(match->fits, match->fit_count) = search->nearest;
    } else {
        match->kind = MATCH_NONE;
    }
}

static const char *obstacle(const Trajectory *file, const System *system)
{
    if (usable_rows(file) < 3)
        return "it has too few rows";
    if (system->held_count)
        return "its rows lack the parameters that events set";
    double rows_missing = file->even.count ? file->even.first / file->even.spacing : 0;
    if (!file->complete && fabs(rows_missing - round(rows_missing)) > 1e-6)
        return "it lacks a state, and its times are not whole steps from the start";
    if (!file->complete && rows_missing > MOST_ROWS_MISSING)
        return "it lacks a state, and begins long after the start";
    return NULL;
}

/* Whether the states' rates depend on the states in a loop. Where they do not, as in free fall,
 * methods of different kinds take the same steps. */
static bool has_feedback(const System *system)
{
    bool *solved = allocate(system->dim, sizeof *solved);
    size_t count = 0;
    for (size_t before = 1; count != before;) {
        before = count;
        for (size_t i = 0; i < system->dim; i++) {
            if (solved[i])
                continue;
            Tape tape = tape_new(system->graph, &system->rhs[i], 1);
            bool follows = true;
            for (const ExprNode *node = tape.nodes; node < tape.nodes + tape.count; node++)
                follows = follows && (node->op != OP_STATE || solved[node->index]);
            count += solved[i] = follows;
            tape_free(&tape);
        }
    }
    free(solved);
    return count < system->dim;
}

/* The true motion is followed by a method of high order or, if that crawls, by a stiff one. */
static Status find_flow(MethodSearch *search, Replay flow, Error *err)
{
    static const char *const names[] = {"dop853", "radau5"};
    Status status = OK;
    for (size_t k = 0; status == OK && k < COUNT_OF(names) && search->samples.count == 0; k++) {
        Scheme scheme = scheme_for(search->experiment, method_find(names[k]), true);
        if (!applies(search->experiment, &scheme))
            continue;
        flow.stepper = steppers_add(search->steppers, search->experiment->system, &scheme);
        status = steppers_load(search->steppers, search->jobs, (Progress){0}, err);
        if (status == OK) {
            samples_free(&search->samples);
            search->samples = samples_new(flow);
        }
    }
    return status;
}

/* Without a true motion, the sizes in the file's opening. The caller frees them. */
static double *state_scales(const Trajectory *file, const Truth *truth)
{
    double *scales = allocate(file->dim, sizeof *scales);
    for (size_t i = 0; i < file->dim; i++) {
        for (size_t k = 0; k < file->count / 2; k += 1 + k)
            scales[i] = fmax(scales[i], fabs(trajectory_row(file, k)[ROW_STATE + i]));
        scales[i] = truth->motion.states ? truth->motion.states[i].scale : scales[i];
    }
    return scales;
}

Status match_method(MethodMatch *out, const Trajectory *trajectory, Experiment *experiment,
                    const Truth *truth, Steppers *steppers, int jobs, Error *err)
{
    const System *system = experiment->system;
    *out = (MethodMatch){.why = obstacle(trajectory, system)};
    if (out->why)
        return OK;
    double *scales = state_scales(trajectory, truth);
    MethodSearch search = {experiment,
                           steppers,
                           jobs,
                           .ruled_out_from = INT_MAX,
                           .feeds_back = has_feedback(system),
                           .commonest = method_find("rk4"),
                           .match = out,
                           .nearest_share = near_share};
    Replay flow = {trajectory, system,           experiment->cases->values,
                   scales,     .adaptive = true, .substeps = 1};
    Status status = find_flow(&search, flow, err);
    if (search.samples.count == 0)
        out->why = "the equations could not be solved from its rows";
    else if (search.samples.clarity < faint)
        out->kind = MATCH_ANY;
    else if (status == OK && (status = try_all(&search, err)) == OK)
        decide(&search, out);
    samples_free(&search.samples);
    free(scales);
    return status == OK && interrupted() ? fail(err, INTERRUPTED, "interrupted") : status;
}
