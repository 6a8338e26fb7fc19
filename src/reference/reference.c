#include "reference/reference.h"

#include <float.h>
#include <math.h>
#include <string.h>

#include "base/clock.h"
#include "base/interrupt.h"
#include "base/memory.h"
#include "base/progress.h"
#include "expr/multiprecision.h"
#include "model/elapsed.h"
#include "reference/cache.h"
#include "reference/dependence.h"
#include "reference/sliding.h"

enum { GOAL_MARGIN_BITS = 10 }; /* how far below the runs' precision the reference aims */

struct Reference {
    Inputs inputs; /* its request is not kept */
    Solution solution;
    double *ranges;
};

static Status inputs_init(Inputs *inputs, const System *system, const ReferenceRequest *request,
                          Error *err)
{
    size_t count = system->parameter_count + system->dim;
    Wide *values = allocate(count, sizeof *values);
    MPFR_DECL_INIT(duration, WIDE_BITS);
    Status status = values_wide(values, system, request->overrides, err);
    if (status == OK)
        status = request_duration(duration, system, request, err);
    if (status == OK && !(mpfr_get_d(duration, MPFR_RNDN) > 0))
        status = fail(err, BAD_INPUT, "the duration must be positive, not %s", request->duration);
    if (status == OK) {
        double epsilon = request->epsilon > 0 ? fmin(request->epsilon, DBL_EPSILON) : DBL_EPSILON;
        *inputs = (Inputs){
            .system = system,
            .request = request,
            .values = allocate(count, sizeof(double)),
            .duration = mpfr_get_d(duration, MPFR_RNDN),
            .timeline = system_timeline(system, values),
            .goal_bits = (int)lround(fmin(-log2(epsilon), 128)) + GOAL_MARGIN_BITS,
            .deadline = request->time_limit > 0 ? clock_seconds() + request->time_limit : INFINITY,
            .rhs = tape_new(system->graph, system->rhs, system->dim),
        };
        for (size_t i = 0; i < count; i++)
            inputs->values[i] = values[i].hi;
        inputs_lower(inputs, system->events_act);
    }
    free(values);
    return status;
}

/* Events that only record get a solution of their own, so that they change nothing in this one. */
static void add_recorded_firings(Solution *solution, const Inputs *inputs)
{
    Solution recorded = solution_new(inputs->system->dim);
    Inputs recording = *inputs;
    inputs_lower(&recording, true);
    solve_or_slide(&recorded, &recording);
    recurrences_free(&recording.recurrences);
    firings_free(&solution->firings);
    solution->firings = firings_copy(&recorded.firings, recorded.reach);
    solution->limited_by = fmin(solution->limited_by, recorded.limited_by);
    solution_free(&recorded);
}

static Solution solve(const Inputs *inputs)
{
    const System *system = inputs->system;
    double time_limit = inputs->request->time_limit > 0 ? inputs->request->time_limit : INFINITY;
    Solution cached = solution_new(system->dim);
    if ((!system->event_count && solve_elliptic(&cached, inputs)) ||
        (solution_load(&cached, inputs) && time_limit <= cached.limited_by))
        return cached;

    Solution solution = solution_new(system->dim);
    if (system->events_act || !solve_elliptic(&solution, inputs))
        solve_or_slide(&solution, inputs);
    if (system->event_count && !system->events_act)
        add_recorded_firings(&solution, inputs);
    double limited_by = solution.limited_by;
    solution_keep_longer(&solution, &cached); /* A busy machine may get less far in more time. */
    solution.limited_by = limited_by;
    if (solution.reach == 0 && solution.stopped) {
        solution.end = REFERENCE_BUDGET;
        solution_note(&solution, "an event stops the motion at its start");
    }
    if (solution.reach == 0)
        solution.solver = SOLVED_NOT;
    if (!interrupted())
        solution_save(&solution, inputs);
    return solution;
}

static double *find_ranges(const Solution *solution, const System *system)
{
    size_t dim = system->dim;
    double *high = allocate(dim, sizeof *high);
    dense_at(&solution->dense, solution->reach, high);
    double *low = duplicate(high, dim, sizeof *low);
    dense_extend_bounds(&solution->dense, solution->reach, low, high);
    /* No piece holds what lasts only for an instant, such as the start before a set. */
    const TrueFirings *firings = &solution->firings;
    for (size_t f = 0; system->events_act && f < firings->count; f++)
        for (size_t i = 0; i < 2 * dim; i++) {
            low[i % dim] = fmin(low[i % dim], firings_before(firings, f)[i]);
            high[i % dim] = fmax(high[i % dim], firings_before(firings, f)[i]);
        }
    for (size_t i = 0; i < dim; i++)
        high[i] -= low[i];
    free(low);
    return high;
}

Status reference_new(Reference **out, System *system, const ReferenceRequest *request, Error *err)
{
    *out = NULL;
    Inputs inputs;
    Status status = inputs_init(&inputs, system, request, err);
    if (status != OK)
        return status;

    Reference *reference = allocate(1, sizeof *reference);
    Solution *solution = &reference->solution;
    reference->inputs = inputs;
    Wait *wait = wait_start("solving a reference");
    *solution = solve(&inputs);
    end_at_dependence(solution, &inputs);
    wait_end(wait);
    if (solution->reach > 0)
        reference->ranges = find_ranges(solution, system);
    reference->inputs.request = NULL;
    recurrences_free(&reference->inputs.recurrences);
    mpfr_free_cache2(MPFR_FREE_LOCAL_CACHE); /* This thread may be about to end. */

    if (interrupted()) {
        reference_free(reference);
        return fail(err, INTERRUPTED, "interrupted");
    }
    *out = reference;
    return OK;
}

void reference_free(Reference *reference)
{
    if (!reference)
        return;
    free(reference->inputs.values);
    tape_free(&reference->inputs.rhs);
    solution_free(&reference->solution);
    free(reference->ranges);
    free(reference);
}

bool reference_known(const Reference *reference)
{
    return reference->solution.end == REFERENCE_WHOLE;
}

bool reference_stops(const Reference *reference)
{
    return reference->solution.stopped;
}

const TrueFirings *reference_firings(const Reference *reference)
{
    return &reference->solution.firings;
}

void reference_parameters(const Reference *reference, size_t fired, double *parameters)
{
    solution_parameters(&reference->solution, &reference->inputs, fired, parameters);
}

void reference_parameters_at(const Reference *reference, double t, double *parameters)
{
    reference_parameters(reference, firings_until(&reference->solution.firings, t), parameters);
}

double reference_reach(const Reference *reference)
{
    return reference->solution.reach;
}

ReferenceEnd reference_end(const Reference *reference)
{
    return reference->solution.end;
}

double reference_end_time(const Reference *reference)
{
    return reference->solution.end_time;
}

double reference_sticks_at(const Reference *reference)
{
    return reference->solution.sticks_at;
}

double reference_parting_rate(const Reference *reference)
{
    return reference->solution.parting_rate;
}

const double *reference_uncertainties(const Reference *reference)
{
    return reference->solution.uncertainties;
}

double reference_next_time(const Reference *reference, double t)
{
    return fmin(dense_next_time(&reference->solution.dense, t), reference_reach(reference));
}

const char *reference_kind(const Reference *reference)
{
    static const char *const names[SOLVED_COUNT] = {"none", "elliptic", "taylor", "gsl"};
    return names[reference->solution.solver];
}

const char *reference_note(const Reference *reference)
{
    return reference->solution.note;
}

const Wide *reference_final(const Reference *reference)
{
    return reference->solution.final;
}

double reference_error(const Reference *reference)
{
    return reference->solution.error;
}

void reference_at(const Reference *reference, double t, double *state)
{
    /* No piece follows a jump at the very end. */
    const TrueFirings *firings = &reference->solution.firings;
    if (t >= reference->solution.reach && firings->count && reference->inputs.system->events_act &&
        firings->items[firings->count - 1].t.hi == reference->solution.reach)
        memcpy(state, firings_after(firings, firings->count - 1), firings->dim * sizeof *state);
    else
        dense_at(&reference->solution.dense, t, state);
}

const double *reference_ranges(const Reference *reference)
{
    return reference->ranges;
}
