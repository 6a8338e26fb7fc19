/* Runs the Taylor integrator at two precisions, and raises them until they agree. */
#include <math.h>
#include <string.h>

#include "base/clock.h"
#include "base/memory.h"
#include "reference/jet.h"
#include "reference/taylor.h"

enum {
    HEADROOM_BITS = 16, /* for the errors of many steps to add up in */
    GAP_BITS = 24,      /* between the two precisions */
    PATH_BITS = 36,     /* to which they must agree along the way, where they are doubles */
    PATH_PROBES = 1024,
};

/* Bounded by the curve's memory and by the products of coefficients, never by the clock. */
static size_t step_budget(const Inputs *inputs)
{
    const double product_budget = 1.5e9, products_per_item = 4;
    const Recurrences *list = &inputs->recurrences;
    double order = (double)jet_order(inputs->goal_bits + HEADROOM_BITS);
    double products = order * (list->convolutions * order / 2 + list->count * products_per_item);
    Curve shape = {.dim = inputs->system->dim, .terms = JET_CURVE_TERMS};
    return (size_t)fmin(product_budget / products, curve_capacity(&shape) / 1.25);
}

/* The share of the run for which the two passes keep together. */
static double share_in_agreement(const Inputs *inputs, const Pass *coarse, const Pass *fine)
{
    size_t dim = inputs->system->dim;
    double *a = allocate(2 * dim, sizeof *a), *b = a + dim, share = 1;
    for (int probe = 1; probe < PATH_PROBES && share == 1; probe++) {
        double t = inputs->duration * probe / PATH_PROBES;
        curve_at(&coarse->curve, t, a);
        curve_at(&fine->curve, t, b);
        for (size_t i = 0; i < dim; i++)
            if (fabs(a[i] - b[i]) > ldexp(fine->scale, -PATH_BITS))
                share = (double)probe / PATH_PROBES;
    }
    free(a);
    return share;
}

/* The precision that the coarser pass needs to meet the goal: its own, if it does. */
static double bits_needed(const Inputs *inputs, const Pass *coarse, const Pass *fine, double error)
{
    double shortfall = log2(error / fine->scale) + inputs->goal_bits;
    double share = share_in_agreement(inputs, coarse, fine);
    if (share == 1 && shortfall <= 0)
        return coarse->bits;
    if (share == 1 || (shortfall > 0 && error < 1e-3 * fine->scale))
        return coarse->bits + fmax(shortfall, 0) + 6;
    /* They have parted altogether. Chaos loses digits at a steady rate. */
    double lost = (coarse->bits - PATH_BITS) / share;
    return fmax(inputs->goal_bits + 1.15 * lost, coarse->bits + GAP_BITS);
}

/* False if an implicit method may yet succeed. */
static bool explain_failure(Solution *solution, const Inputs *inputs, const Pass *pass)
{
    switch (pass->end) {
    case PASS_TOO_MANY_STEPS:
        solution_note(solution, "the Taylor series would pass its step budget (a stiff system, or "
                                "a very long run)");
        return false;
    case PASS_SINGULAR:
        solution_note(solution, "the solution is singular at t = %.6g", pass->t_reached);
        return false;
    case PASS_CHATTERS:
        solution_note(solution,
                      "the motion chatters at t = %.6g: each side of a switch drives it to the "
                      "other, so the equations have no solution from there on",
                      pass->t_reached);
        return true;
    default:
        solution_time_out(solution, inputs);
        return true;
    }
}

/* Whether to go on to `needed` bits; if not, the solution's note says why. */
static bool within_reach(Solution *solution, const Inputs *inputs, const Pass *fine, double needed)
{
    if (needed + GAP_BITS > JET_BITS_LIMIT) {
        solution_note(solution,
                      "the motion is so sensitive to its start (chaos) that following it to the "
                      "end would take about %.0f digits; shorten the duration",
                      needed * log10(2));
        return false;
    }
    double least_seconds = fine->seconds * pow(needed / fine->bits, 2);
    if (clock_seconds() + least_seconds > inputs->deadline) {
        solution_time_out(solution, inputs);
        solution_note(solution, "the motion is so sensitive (chaos) that it needs %.0f digits: %s",
                      needed * log10(2), solution->note);
        return false;
    }
    return true;
}

bool solve_taylor(Solution *solution, const Inputs *inputs)
{
    size_t dim = inputs->system->dim, budget = step_budget(inputs);
    Pass coarse = taylor_pass(inputs, inputs->goal_bits + HEADROOM_BITS, budget), fine = {0};
    budget += budget / 4; /* What has been started should not fail by a few steps. */
    while (coarse.end == PASS_OK) {
        fine = taylor_pass(inputs, coarse.bits + GAP_BITS, budget);
        if (fine.end != PASS_OK)
            break;
        memcpy(solution->final, fine.final, dim * sizeof *fine.final);
        solution_compare(solution, coarse.final, dim, ldexp(fine.scale, -coarse.bits));
        double needed = bits_needed(inputs, &coarse, &fine, solution->error);
        if (needed == coarse.bits) {
            solution->solver = SOLVED_TAYLOR;
            solution->curve = fine.curve;
            fine.curve = (Curve){0};
            solution_note(solution, "a Taylor series at %d bits, checked against %d bits",
                          fine.bits, coarse.bits);
            break;
        }
        /* One early parting may be a passing sensitivity, so the first forecast is not final. */
        if (coarse.bits == inputs->goal_bits + HEADROOM_BITS)
            needed = fmin(needed, 4 * coarse.bits);
        if (!within_reach(solution, inputs, &fine, needed))
            break;
        pass_free(&coarse);
        if (needed <= fine.bits) {
            coarse = fine;
            fine = (Pass){0};
        } else {
            pass_free(&fine);
            coarse = taylor_pass(inputs, (int)needed, budget);
        }
    }
    const Pass *last = coarse.end == PASS_OK ? &fine : &coarse;
    bool settled = last->end == PASS_OK || explain_failure(solution, inputs, last);
    pass_free(&coarse);
    pass_free(&fine);
    return settled;
}
