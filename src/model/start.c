/* What a run's starting values allow: whether it can leave them, and will keep its energy. */
#include "model/values.h"

#include <float.h>
#include <math.h>

#include "base/memory.h"
#include "expr/tape.h"

/* The caller frees the result. */
static double *evaluate_at_start(const System *system, const Expr *exprs, size_t count,
                                 const double *values)
{
    Tape tape = tape_new(system->graph, exprs, count);
    double *work = allocate(tape.count, sizeof *work), *out = allocate(count, sizeof *out);
    tape_evaluate(&tape, 0, values + system->parameter_count, values, work, out);
    free(work);
    tape_free(&tape);
    return out;
}

/* The first coordinate that has no inertia of its own, to rounding; `n` if there is none.
 * Comparing each pivot with its own diagonal entry makes the test blind to units. */
static size_t massless_coordinate(double *mass, size_t n)
{
    double *diagonal = allocate(n, sizeof *diagonal);
    for (size_t i = 0; i < n; i++)
        diagonal[i] = fabs(mass[i * n + i]);
    size_t k = 0;
    for (; k < n && !(fabs(mass[k * n + k]) <= 8 * DBL_EPSILON * diagonal[k]); k++)
        for (size_t i = k + 1; i < n; i++)
            for (size_t j = k + 1; mass[i * n + k] != 0 && j < n; j++)
                mass[i * n + j] -= mass[i * n + k] / mass[k * n + k] * mass[k * n + j];
    free(diagonal);
    return k;
}

bool values_conserve_energy(const System *system, const Wide *values)
{
    double *doubles = values_rounded(system, values);
    bool conserves = system_conserves(system, ENERGY, doubles);
    free(doubles);
    return conserves;
}

double values_tick_interval(const System *system, const Event *event, const Wide *values)
{
    if (event->when != EXPR_NONE)
        return INFINITY;
    double *doubles = values_rounded(system, values);
    double *every = evaluate_at_start(system, &event->every, 1, doubles), interval = *every;
    free(every);
    free(doubles);
    return interval;
}

double values_shortest_tick(const System *system, const Wide *values)
{
    double shortest = INFINITY;
    for (size_t e = 0; e < system->event_count; e++)
        if (event_acts(&system->events[e]))
            shortest = fmin(shortest, values_tick_interval(system, &system->events[e], values));
    return shortest;
}

Status values_check_events(const System *system, const double *values, Error *err)
{
    Status status = OK;
    for (size_t e = 0; e < system->event_count; e++) {
        const Event *event = &system->events[e];
        bool ticks = event->when == EXPR_NONE;
        double *times =
            evaluate_at_start(system, (Expr[]){event->after, event->every}, 1 + ticks, values);
        if (!(times[0] >= 0 && isfinite(times[0])))
            status = fail_at(err, event->place,
                             "in [event %s], 'after' counts from the start of the run, so it must "
                             "be 0 or more, but is %g",
                             event->name, times[0]);
        if (ticks && !(times[1] > 0 && isfinite(times[1])))
            status = fail_at(err, event->place,
                             "in [event %s], 'every' must be positive and finite, but is %g",
                             event->name, times[1]);
        free(times);
    }
    return status;
}

Status values_check_start(const System *system, const double *values, Place place, Error *err)
{
    if (values_check_events(system, values, err) != OK)
        return BAD_INPUT;
    if (system->mass) {
        double *mass = evaluate_at_start(system, system->mass, system->dof * system->dof, values);
        size_t massless = massless_coordinate(mass, system->dof);
        free(mass);
        if (massless < system->dof)
            return fail_at(err, place,
                           "the mass matrix is singular at the start: %s has no inertia of its own "
                           "there; look for a zero mass or length, or a redundant coordinate",
                           system->states[system->position[massless]].name);
    }
    double *rates = evaluate_at_start(system, system->rhs, system->dim, values);
    size_t i = 0;
    while (i < system->dim && isfinite(rates[i]))
        i++;
    free(rates);
    if (i < system->dim)
        return fail_at(err, place,
                       "%s' is not finite at the start; look for a division by zero, or a root or "
                       "logarithm of a negative number",
                       system->states[i].name);
    return OK;
}
