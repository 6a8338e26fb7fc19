/* Runs the Taylor integrator at two precisions, and raises them until they agree. */
#include <math.h>

#include "base/clock.h"
#include "base/memory.h"
#include "reference/agreement.h"
#include "reference/floors.h"
#include "reference/jet.h"
#include "reference/parting.h"
#include "reference/taylor.h"

enum {
    HEADROOM_BITS = 16, /* for the errors of many steps to add up in */
    GAP_BITS = 24,      /* between the two precisions */
    CLAIMED_BITS = 8,   /* of those, by which the finer pass's dense output is taken to be better */
    PATH_BITS = 36,     /* to which they must agree along the way, where they are doubles */
};

/* The share of the time left that a pass may take, so that the finer one can still check it. */
static const double coarse_time_share = 0.35;

typedef struct {
    const Inputs *inputs;
    double budget; /* of steps in a pass */
    Pass coarse, fine;
    bool timed_out; /* the clock has decided something */
} Refinement;

/* Bounded by the dense output's memory and by the products of coefficients, never by the clock. */
static double step_budget(const Inputs *inputs)
{
    const double product_budget = 1.5e9, products_per_item = 4;
    const Recurrences *list = &inputs->recurrences;
    double order = (double)jet_order(inputs->goal_bits + HEADROOM_BITS);
    double products = order * (list->convolutions * order / 2 + list->count * products_per_item);
    DenseOutput shape = {.dim = inputs->system->dim, .terms = JET_DENSE_TERMS};
    return fmin(product_budget / products, dense_capacity(&shape) / 1.25);
}

static double time_left(const Inputs *inputs)
{
    return inputs->deadline - clock_seconds();
}

/* `floors` may be the old pass's own. */
static void run_coarse(Refinement *r, int bits, const double *floors)
{
    PassPlan plan = {floors, .budget = r->budget, .on_trust = 0.05,
                     .deadline = clock_seconds() + coarse_time_share * time_left(r->inputs)};
    Pass pass = taylor_pass(r->inputs, &plan, bits);
    pass_free(&r->coarse);
    r->coarse = pass;
    r->timed_out |= pass.end == PASS_OUT_OF_TIME;
}

static void tighten_floors(Refinement *r)
{
    int spare_bits = (int)jet_precision(r->coarse.bits) - r->coarse.bits;
    for (int round = 0; round < FLOOR_ROUND_LIMIT; round++) {
        double *floors = tighter_floors(r->inputs, &r->coarse, spare_bits);
        if (!floors)
            return;
        run_coarse(r, r->coarse.bits, floors);
        free(floors);
    }
}

static void run_fine(Refinement *r)
{
    PassPlan plan = {r->coarse.floors, &r->coarse, r->budget, .deadline = r->inputs->deadline};
    pass_free(&r->fine);
    r->fine = taylor_pass(r->inputs, &plan, r->coarse.bits + GAP_BITS);
    r->timed_out |= r->fine.end == PASS_OUT_OF_TIME;
}

static void promote_fine(Refinement *r)
{
    pass_free(&r->coarse);
    r->coarse = r->fine;
    r->fine = (Pass){0};
}

/* The precision that the coarser pass needs: its own, if more would gain nothing. */
static double bits_needed(const Refinement *r, const Agreement *agreement)
{
    const Pass *coarse = &r->coarse, *fine = &r->fine;
    const double margin_bits = 6, still_close = 1e-3;
    bool both_whole = coarse->end == PASS_OK && fine->end == PASS_OK;
    double gap = 0;
    for (size_t i = 0; i < fine->dense.dim && both_whole; i++)
        gap = fmax(gap,
                   fabs(wide_difference(coarse->final[i], fine->final[i])) / agreement->scales[i]);
    double shortfall = log2(gap) + r->inputs->goal_bits;
    if (shortfall > 0 && (!agreement->parted || gap < still_close))
        return coarse->bits + shortfall + margin_bits;
    if (!agreement->parted)
        return coarse->bits;
    /* They have parted altogether. Chaos loses digits at a steady rate. */
    double lost = (coarse->bits - PATH_BITS) * r->inputs->duration / agreement->reach;
    return fmax(r->inputs->goal_bits + 1.15 * lost, coarse->bits + GAP_BITS);
}

/* Whether a state's rate is constant, or is a state whose own rate is. */
static bool has_exact_series(const System *system, size_t state)
{
    const ExprNode *rate = graph_node(system->graph, system->rhs[state]);
    if (rate->op == OP_NEG)
        rate = graph_node(system->graph, rate->operand[0]);
    return !system->events_act &&
           !expr_varies(system->graph, system->rhs[rate->op == OP_STATE ? rate->index : state]);
}

/* What the coarser pass was allowed to cut from a series. A state that rests or coasts is only
 * rounded, so its size does not hide the errors of the rest. */
static double least_error(const Refinement *r, const Agreement *agreement)
{
    const System *system = r->inputs->system;
    double least = 0;
    for (size_t i = 0; i < system->dim; i++) {
        int bits =
            has_exact_series(system, i) ? (int)jet_precision(r->coarse.bits) : r->coarse.bits;
        least = fmax(least, ldexp(agreement->scales[i], -bits));
    }
    return least;
}

/* Keeps what the two passes agree on, unless the solution reaches further already. */
static void keep_agreed(Solution *solution, const Refinement *r, const Agreement *agreement)
{
    size_t dim = r->inputs->system->dim;
    double rate = parting_rate(r->inputs, &r->coarse, &r->fine);
    solution->parting_rate = isnan(rate) ? solution->parting_rate : rate;
    bool met_an_end = !agreement->parted && pass_met_an_end(&r->fine);
    if (solution->solver == SOLVED_TAYLOR && agreement->reach < solution->reach && !met_an_end)
        return;
    solution->solver = SOLVED_TAYLOR;
    solution_adopt(solution, r->inputs, agreement, &r->fine, ldexp(1, -CLAIMED_BITS));
    if (solution->end != REFERENCE_WHOLE)
        return;
    solution_compare(solution, r->coarse.final, dim, least_error(r, agreement));
    solution_note(solution, "a Taylor series at %d bits, checked against %d bits", r->fine.bits,
                  r->coarse.bits);
}

/* Compares the coarse pass with a finer one, and gives bits_needed. */
static double check_coarse(Solution *solution, Refinement *r)
{
    run_fine(r);
    Agreement agreement = agreement_new(r->inputs, &r->coarse, &r->fine, ldexp(1, -PATH_BITS));
    keep_agreed(solution, r, &agreement);
    double needed = bits_needed(r, &agreement);
    agreement_free(&agreement);
    return needed;
}

/* The least share of the time left that two passes from `bits` up would take. */
static double time_share(const Refinement *r, double bits)
{
    double pass_seconds = r->coarse.seconds * pow(bits / r->coarse.bits, 2);
    return pass_seconds / coarse_time_share / fmax(time_left(r->inputs), 0);
}

static void explain_sensitivity(Solution *solution, const Refinement *r, double needed)
{
    bool for_time = r->timed_out && needed + GAP_BITS <= JET_BITS_LIMIT;
    const char *advice =
        for_time ? "raise time_limit or shorten the duration" : "shorten the duration";
    solution->end = for_time ? REFERENCE_OUT_OF_TIME : REFERENCE_SENSITIVE;
    if (isnan(solution->parting_rate))
        solution_note(solution,
                      "the motion is so sensitive to rounding that the digits %s run out at t = "
                      "%s; %s",
                      for_time ? "that fit in the time limit" : "of the reference",
                      inputs_time(r->inputs, solution->reach).text, advice);
    else
        solution_note(
            solution,
            "chaos ends the reference at t = %s: nearby motions part tenfold in a time "
            "of %.3g, and following this one to the end would take about %.0f digits%s; %s",
            inputs_time(r->inputs, solution->reach).text, M_LN10 / solution->parting_rate,
            needed * log10(2), for_time ? ", too many for the time limit" : "", advice);
}

/* The precision to try next, or 0 if the end is out of reach. */
static double next_bits(Refinement *r, double needed, bool is_first)
{
    /* One early parting may be a passing sensitivity, so the first forecast is not final. But a
     * try that it calls hopeless may take only a small part of the time. */
    const double first_raise = 4, long_shot_share = 0.25;
    double bits = is_first ? fmin(needed, first_raise * r->coarse.bits) : needed;
    if (bits + GAP_BITS > JET_BITS_LIMIT || r->coarse.end == PASS_TOO_MANY_STEPS)
        return 0;
    bool hopeless = needed + GAP_BITS > JET_BITS_LIMIT || time_share(r, needed) > 1;
    if (!r->timed_out && time_share(r, bits) <= (hopeless ? long_shot_share : 1))
        return bits;
    r->timed_out = true;
    return 0;
}

static void refine(Solution *solution, Refinement *r)
{
    int first_bits = r->coarse.bits;
    double needed;
    for (;;) {
        tighten_floors(r);
        needed = check_coarse(solution, r);
        if (needed == r->coarse.bits)
            return;
        double bits = next_bits(r, needed, r->coarse.bits == first_bits);
        if (bits == 0)
            break;
        if (bits <= r->fine.bits && r->fine.end != PASS_STOPPED)
            promote_fine(r);
        else
            run_coarse(r, (int)bits, r->coarse.floors);
    }
    if (solution->end != REFERENCE_SENSITIVE)
        return;
    /* The first pair parts about when the runs do. The next outlasts them, and is as short. */
    if (r->coarse.bits == first_bits) {
        promote_fine(r);
        check_coarse(solution, r);
    }
    if (!solution_is_settled(solution))
        explain_sensitivity(solution, r, needed);
}

static bool is_heading_past_its_budget(const Refinement *r)
{
    const Pass *pass = &r->coarse;
    return pass->end == PASS_TOO_MANY_STEPS ||
           (pass->end == PASS_OUT_OF_TIME &&
            pass->work * r->inputs->duration > r->budget * pass->t_reached);
}

/* Leaves time for the stretch that the Taylor series did cover to be checked. */
static Solution fall_back(Refinement *r)
{
    Solution solution = solution_new(r->inputs->system->dim);
    solve_implicit(&solution, r->inputs,
                   r->inputs->deadline - r->coarse.seconds / coarse_time_share);
    return solution;
}

/* With no fallback to take over, more time would not bring such a reference to the end. */
static void explain_lack_of_fallback(Solution *solution, const Refinement *r)
{
    bool out_of_time = solution->end == REFERENCE_OUT_OF_TIME;
    if (out_of_time)
        solution_note(solution,
                      "the time limit stops the reference at t = %s, and at that pace it would run "
                      "out of steps before the end; shorten the duration",
                      inputs_time(r->inputs, solution->reach).text);
    if (out_of_time || (r->coarse.end == PASS_TOO_MANY_STEPS && solution->end == REFERENCE_BUDGET))
        solution_note(solution, "%s (the fallback for stiff systems does not follow events)",
                      solution->note);
}

void solve_numerically(Solution *solution, const Inputs *inputs)
{
    Refinement r = {inputs, .budget = step_budget(inputs)};
    run_coarse(&r, inputs->goal_bits + HEADROOM_BITS, NULL);
    if (!is_heading_past_its_budget(&r))
        tighten_floors(&r);
    Solution implicit = is_heading_past_its_budget(&r) && !inputs->event_count
                            ? fall_back(&r)
                            : solution_new(inputs->system->dim);
    bool implicit_timed_out = isfinite(implicit.limited_by);
    if (!solution_is_settled(&implicit))
        refine(solution, &r);
    solution_keep_longer(solution, &implicit);
    if (is_heading_past_its_budget(&r) && inputs->event_count)
        explain_lack_of_fallback(solution, &r);
    if ((r.timed_out || implicit_timed_out) && inputs->request->time_limit > 0 &&
        !solution_is_settled(solution))
        solution->limited_by = inputs->request->time_limit;
    pass_free(&r.coarse);
    pass_free(&r.fine);
}
