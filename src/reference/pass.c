#include "reference/pass.h"

#include <math.h>

#include "base/clock.h"
#include "base/interrupt.h"
#include "base/memory.h"

/* Spaced by ratio, since passes may part in a tiny share of the run. */
double mark_time(const Inputs *inputs, size_t mark)
{
    return inputs->duration * exp2(((double)mark + 1 - MARK_COUNT) / MARKS_PER_OCTAVE);
}

Pass pass_new(const Inputs *inputs, const PassPlan *plan, size_t dense_terms)
{
    size_t dim = inputs->system->dim;
    return (Pass){
        .started = clock_seconds(),
        .floors = plan->floors ? duplicate(plan->floors, dim, sizeof(double)) : NULL,
        .noise = allocate(dim, sizeof(double)),
        .final = allocate(dim, sizeof(Wide)),
        .marks = allocate(MARK_COUNT * dim, sizeof(Wide)),
        .dense = {.dim = dim, .terms = dense_terms},
        .firings = firings_new(inputs->system),
    };
}

void pass_free(Pass *pass)
{

    free(pass->floors);
    free(pass->noise);
    free(pass->final);
    free(pass->marks);
    dense_free(&pass->dense);
    firings_free(&pass->firings);
    *pass = (Pass){0};
}

double starting_scale(const Inputs *inputs)
{
    double largest = 0;
    for (size_t i = 0; i < inputs->system->dim; i++)
        largest = fmax(largest, fabs(inputs_start(inputs)[i]));
    return largest > 0 ? largest : 1;
}

Wide *pass_next_mark(Pass *pass, const Inputs *inputs, double until, double *t)
{
    *t = mark_time(inputs, pass->mark_count);
    if (pass->mark_count == MARK_COUNT || *t > until)
        return NULL;
    return pass->marks + pass->mark_count++ * pass->dense.dim;
}

static bool pass_ran_out(const Pass *pass)
{
    return pass->end != PASS_OK && !pass_met_an_end(pass);
}

PassEnd pass_outlook(Pass *pass, const Inputs *inputs, const PassPlan *plan)
{
    const double least_seconds = 1, least_done = 0.02, time_on_trust = 0.3;
    double now = clock_seconds(), allowed = plan->deadline - pass->started;
    pass->seconds = now - pass->started;
    if (interrupted() || now > plan->deadline)
        return PASS_OUT_OF_TIME;
    if (plan->checked) {
        if (pass_ran_out(plan->checked) && pass->t_reached >= plan->checked->t_reached)
            return PASS_STOPPED;
        /* What has been started should not fail by a few steps. */
        return pass->work > 1.25 * plan->budget ? PASS_TOO_MANY_STEPS : PASS_OK;
    }
    double done = pass->t_reached / inputs->duration;
    if (pass->work > plan->budget * fmin(1, plan->on_trust + 1.5 * done))
        return PASS_TOO_MANY_STEPS;
    bool pace_is_known = pass->seconds > least_seconds &&
                         (done > least_done || pass->seconds > time_on_trust * allowed);
    return pace_is_known && pass->seconds > 2 * allowed * done ? PASS_OUT_OF_TIME : PASS_OK;
}

bool pass_met_an_end(const Pass *pass)
{
    return pass->end == PASS_SINGULAR || pass->end == PASS_CHATTERS || pass->end == PASS_PILES_UP ||
           pass->end == PASS_CYCLES || pass->end == PASS_OVERFLOWS;
}

/* Errors are judged against the states' ranges, which a blow-up would make meaningless. So a state
 * that runs away is followed only to a few times the size that it had in the first half. */
double pass_usable(const Pass *pass)
{
    const double nearest = 0.999, runaway = 4, kept_growth = 10;
    if (pass->end != PASS_SINGULAR || pass->dense.count == 0)
        return pass->t_reached;
    const DenseOutput *dense = &pass->dense;
    double usable = nearest * pass->t_reached;
    double *early = dense_sizes(dense, pass->t_reached / 2), *late = dense_sizes(dense, usable);
    double *state = allocate(dense->dim, sizeof *state), within = pass->t_reached / 2;
    bool passed = false;
    for (double t = within; t < usable && !passed; t = dense_next_sample(dense, t)) {
        dense_at(dense, t, state);
        for (size_t i = 0; i < dense->dim; i++)
            passed |= fabs(pass->final[i].hi) > runaway * late[i] && early[i] > 0 &&
                      fabs(state[i]) > kept_growth * early[i];
        within = passed ? within : t;
    }
    free(state);
    free(late);
    free(early);
    return passed ? within : usable;
}
