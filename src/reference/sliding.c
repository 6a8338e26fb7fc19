#include "reference/sliding.h"

#include <math.h>
#include <string.h>

#include "base/clock.h"
#include "base/memory.h"
#include "model/sliding/sliding.h"

/* The first instant that leaves the motion stuck; else NaN. */
static double first_stuck(const TrueFirings *firings, const System *form)
{
    for (size_t f = 0; f < firings->count; f++) {
        Wide t = firings->items[f].t;
        bool is_last = f + 1 == firings->count || wide_difference(firings->items[f + 1].t, t) != 0;
        if (is_last && sliding_is_stuck(form, firings_held(firings, f)))
            return t.hi;
    }
    return NAN;
}

static void keep_own_firings(Solution *solution, const System *form)
{
    const System *own = system_own(form);
    TrueFirings *all = &solution->firings, kept = firings_new(own);
    for (size_t f = 0; f < all->count; f++) {
        size_t event = all->items[f].event;
        if (event < own->event_count) {
            size_t index = firings_add(&kept, all->items[f].t, event);
            memcpy(firings_before(&kept, index), firings_before(all, f),
                   firings_width(&kept) * sizeof(double));
        }
    }
    kept.reach = all->reach;
    firings_free(all);
    *all = kept;
}

static Solution solve_form(const System *form, const Inputs *inputs)
{
    Inputs sliding = *inputs;
    sliding.system = form;
    sliding.values = allocate(form->parameter_count + form->dim, sizeof(double));
    memcpy(sliding.values, inputs->values, inputs->system->parameter_count * sizeof(double));
    memcpy(sliding.values + form->parameter_count, inputs_start(inputs),
           form->dim * sizeof(double));
    sliding.rhs = tape_new(form->graph, form->rhs, form->dim);
    inputs_lower(&sliding, true);

    Solution solution = solution_new(form->dim);
    solve_numerically(&solution, &sliding);
    solution.sticks_at = first_stuck(&solution.firings, form);
    keep_own_firings(&solution, form);
    recurrences_free(&sliding.recurrences);
    tape_free(&sliding.rhs);
    free(sliding.values);
    return solution;
}

void solve_or_slide(Solution *solution, const Inputs *inputs)
{
    System followed = *inputs->system;
    followed.event_count = inputs->event_count;
    /* Coarser than what a pass takes to be one instant. */
    System *form = sliding_form_new(
        &followed, (SlidingPrecision){inputs->goal_bits * 7 / 10, inputs->duration});
    Inputs plain = *inputs;
    if (form) {
        double started = clock_seconds();
        Solution sliding = solve_form(form, inputs);
        sliding_form_free(form);
        if (isfinite(sliding.sticks_at) || sliding.end == REFERENCE_CHATTERS) {
            solution_free(solution);
            *solution = sliding;
            return;
        }
        solution_free(&sliding);
        plain.deadline += clock_seconds() - started;
    }
    solve_numerically(solution, &plain);
}
