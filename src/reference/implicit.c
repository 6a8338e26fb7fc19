/* The fallback for stiff systems: two of GSL's implicit steppers, each a check on the other. */
#include <math.h>

#include "base/clock.h"
#include "base/memory.h"
#include "reference/agreement.h"
#include "reference/floors.h"
#include "reference/implicit_final.h"
#include "reference/implicit_pass.h"
#include "reference/parting.h"

/* The uncertainty is this many times the gap between the two. */
static const double safety = 4;
/* The gap, as a share of a state's size, at which they have parted. */
static const double gap_limit = 1e-5;

/* The best first. The last stands in where one of the others cannot go on. */
static const struct {
    const gsl_odeiv2_step_type *const *type;
    double cost;
} steppers[] = {
    {&gsl_odeiv2_step_bsimp, 15}, {&gsl_odeiv2_step_msbdf, 1}, {&gsl_odeiv2_step_rk4imp, 2}};

typedef struct {
    const Inputs *inputs;
    double deadline, tolerance;
    double *floors;
    bool timed_out;
} Fallback;

/* In steps of msbdf: a few seconds' worth, and enough for a large system to get through a
 * transient. */
static double step_budget(const Inputs *inputs)
{
    const double operations = 4e9, least = 2e5;
    double dim = (double)inputs->system->dim;
    return fmax(least,
                operations / (1500 + 40 * (double)inputs->rhs.count + dim * dim * (10 + dim / 20)));
}

static Pass run(Fallback *fallback, size_t stepper, const Pass *checked)
{
    /* A stiff system may spend most of its steps in the first instant. */
    const double on_trust = 0.3, first_time_share = 0.5;
    double now = clock_seconds();
    PassPlan plan = {fallback->floors, checked, step_budget(fallback->inputs), on_trust,
                     now + (checked ? 1 : first_time_share) * (fallback->deadline - now)};
    ImplicitMethod method = {*steppers[stepper].type, steppers[stepper].cost, fallback->tolerance,
                             .contrary = checked != NULL};
    Pass pass = implicit_pass(fallback->inputs, &plan, &method);
    fallback->timed_out |= pass.end == PASS_OUT_OF_TIME;
    return pass;
}

static Pass run_on_own_scales(Fallback *fallback, size_t stepper)
{
    Pass pass = run(fallback, stepper, NULL);
    for (int round = 0; round < FLOOR_ROUND_LIMIT; round++) {
        double *floors = tighter_floors(fallback->inputs, &pass, 0);
        if (!floors)
            break;
        free(fallback->floors);
        fallback->floors = floors;
        pass_free(&pass);
        pass = run(fallback, stepper, NULL);
    }
    return pass;
}

/* Passes that meet again at the end count as whole: across the jump of a relaxation oscillator, the
 * least shift in time is a wide gap. The uncertainties then say so. */
static Agreement compare(const Inputs *inputs, const Pass *check, const Pass *pass)
{
    if (check->end == PASS_OK && pass->end == PASS_OK) {
        Agreement whole = agreement_new(inputs, check, pass, INFINITY);
        bool meet = true;
        for (size_t i = 0; i < inputs->system->dim; i++)
            meet = meet && whole.last_gaps[i] <= gap_limit * whole.scales[i];
        if (meet && !whole.parted)
            return whole;
        agreement_free(&whole);
    }
    return agreement_new(inputs, check, pass, gap_limit);
}

static Solution checked_by(Fallback *fallback, const Pass *pass, size_t stepper, size_t checker)
{
    const Inputs *inputs = fallback->inputs;
    Pass check = run(fallback, checker, pass);
    Agreement agreement = compare(inputs, &check, pass);
    Solution solution = solution_new(inputs->system->dim);
    solution.solver = SOLVED_GSL;
    solution.parting_rate = parting_rate(inputs, &check, pass);
    solution_adopt(&solution, inputs, &agreement, pass, safety);
    for (size_t i = 0; i < inputs->system->dim; i++)
        solution.error = fmax(solution.error, safety * agreement.last_gaps[i] +
                                                  fallback->tolerance * agreement.scales[i]);

    const char *name = (*steppers[stepper].type)->name, *other = (*steppers[checker].type)->name;
    if (solution.end == REFERENCE_WHOLE)
        solution_note(&solution,
                      "GSL's implicit %s, checked against its %s, because the Taylor series would "
                      "pass its step budget (a stiff system, or a very long run)",
                      name, other);
    else if (agreement.parted)
        solution_note(&solution,
                      "%s at t = %s, where GSL's %s and %s part; the Taylor series, which has more "
                      "digits, would pass its step budget",
                      isnan(solution.parting_rate) ? "the digits run out"
                                                   : "chaos ends the reference",
                      inputs_time(inputs, solution.reach).text, name, other);
    agreement_free(&agreement);
    pass_free(&check);
    return solution;
}

/* Whether it ran out of steps at a steady pace, far from the end, rather than stuck at a
 * difficulty. */
static bool is_too_long(const Inputs *inputs, const Pass *pass)
{
    const double hopeless_share = 0.05;
    double t = 0.99 * pass->t_reached;
    size_t late_pieces = 0;
    while (t < pass->t_reached) {
        t = dense_next_time(&pass->dense, t);
        late_pieces++;
    }
    return pass->end == PASS_TOO_MANY_STEPS &&
           pass->t_reached < hopeless_share * inputs->duration &&
           pass->dense.count > 10 * late_pieces + 100;
}

/* False if no other stepper or tolerance is likely to do better. */
static bool try_stepper(Solution *solution, Fallback *fallback, size_t stepper)
{
    Pass pass = run_on_own_scales(fallback, stepper);
    bool go_on = true;
    for (size_t checker = stepper + 1; checker < COUNT_OF(steppers) && go_on; checker++) {
        Solution checked = checked_by(fallback, &pass, stepper, checker);
        bool confirmed = checked.reach >= pass_usable(&pass);
        go_on =
            !solution_is_settled(&checked) && isnan(checked.parting_rate) && !fallback->timed_out;
        solution_keep_longer(solution, &checked);
        if (confirmed)
            break;
    }
    go_on = go_on && pass.end != PASS_UNDERFLOWS && !is_too_long(fallback->inputs, &pass);
    pass_free(&pass);
    return go_on;
}

void solve_implicit(Solution *solution, const Inputs *inputs, double deadline)
{
    /* Steppers that cannot meet a tolerance may meet a looser one. */
    static const struct {
        size_t stepper;
        double tolerance;
    } attempts[] = {{0, 1e-13}, {0, 1e-11}, {1, 1e-11}, {1, 1e-9}};
    Fallback fallback = {inputs, .deadline = deadline};
    for (size_t i = 0; i < COUNT_OF(attempts); i++) {
        fallback.tolerance = attempts[i].tolerance;
        if (!try_stepper(solution, &fallback, attempts[i].stepper))
            break;
    }
    if (!sharpen_final(solution, inputs, deadline) ||
        (fallback.timed_out && !solution_is_settled(solution)))
        solution->limited_by = inputs->request->time_limit;
    free(fallback.floors);
}
