/* Every method on every smooth built-in system. What each pair must show is worked out from the
 * facts in `systems`, not from what the program finds in the equations. */
#include "support/check.h"

#include <gsl/gsl_fit.h>
#include <stdio.h>

#include "base/memory.h"
#include "base/parallel.h"
#include "study/audit.h"
#include "support/trial.h"

typedef struct {
    const char *name;
    bool velocity_dependent, conservative, frictionless;
} Facts;

static const Facts systems[] = {
    {"simple", .conservative = true, .frictionless = true},
    {"damped", .velocity_dependent = true},
    {"driven", .frictionless = true},
    {"spring", .velocity_dependent = true, .conservative = true, .frictionless = true},
    {"double", .velocity_dependent = true, .conservative = true, .frictionless = true},
    {"elastic-double", .velocity_dependent = true, .conservative = true, .frictionless = true},
};

/* NULL if the method must run at fixed steps. */
static const char *true_obstacle(const Method *method, const Facts *facts)
{
    if (!(method->traits & METHOD_FIXED_STEP))
        return "chooses its own steps";
    if (method->traits & METHOD_NEEDS_VELOCITY_FREE && facts->velocity_dependent)
        return "depend on velocity";
    if (method->traits & METHOD_NEEDS_CONSERVATION && !facts->conservative)
        return "does not conserve";
    return NULL;
}

/* Where forces depend on velocity, only a method that steps in (q, p) stays symplectic. */
static Answer expected_symplecticity(const Method *method, const Facts *facts)
{
    bool canonical = method->engine == ENGINE_COMPOSITION || method->engine == ENGINE_COLLOCATION;
    if (!facts->frictionless)
        return ANSWER_NOT_MEASURED;
    return method->traits & METHOD_SYMPLECTIC && (canonical || !facts->velocity_dependent)
               ? ANSWER_YES
               : ANSWER_NO;
}

/* GSL has no quad, and in double these reach round-off before their slopes settle. */
static bool outruns_double(const Method *method)
{
    return method->engine == ENGINE_GSL && method->order >= 8;
}

static const char *fault_of(const AuditRow *row, const Facts *facts)
{
    const Method *method = row->method;
    const char *obstacle = true_obstacle(method, facts);
    if (obstacle)
        return row->status == RUN_UNSUPPORTED && strstr(text_get(&row->note), obstacle)
                   ? NULL
                   : "should be unsupported";
    if (row->status != RUN_OK)
        return "should run";
    if (outruns_double(method))
        return row->reversible.answer == ANSWER_YES || row->symplectic.answer == ANSWER_YES
                   ? "passes for its accuracy alone"
                   : NULL;
    if (!(fabs(row->order - method->order) <= 0.1 + 0.02 * method->order))
        return "does not show its order";
    if (row->reversible.answer != (method->traits & METHOD_SYMMETRIC ? ANSWER_YES : ANSWER_NO))
        return "is misjudged for reversibility";
    if (row->symplectic.answer != expected_symplecticity(method, facts))
        return "is misjudged for symplecticity";
    return NULL;
}

static void every_method_keeps_its_promises(void **state)
{
    const Facts *facts = *state;
    const Method **all = allocate(method_count, sizeof *all);
    for (size_t i = 0; i < method_count; i++)
        all[i] = &methods[i];
    char *text = string_printf("[experiment]\nsystem = %s\nduration = 80\n", facts->name);
    Error err = {0};
    Experiment *experiment = NULL;
    CHECK_OK(experiment_parse(&experiment, "pairs.ini", text, NULL, &err), &err);
    Audit audit;
    AuditRequest request = {all, method_count, .jobs = available_cores()};
    CHECK_OK(audit_run(&audit, experiment, &request, &err), &err);

    int faults = 0;
    for (const AuditRow *row = audit.rows; row < audit.rows + audit.row_count; row++) {
        const char *fault = fault_of(row, facts);
        if (fault)
            fprintf(
                stderr,
                "%s on %s %s: order %.2f, defects %.1e and %.1e over noise of %.1e and %.1e; %s\n",
                row->method->name, facts->name, fault, row->order, row->reversible.defect,
                row->symplectic.defect, row->reversible.noise, row->symplectic.noise,
                text_get(&row->note));
        faults += fault != NULL;
    }
    audit_free(&audit);
    experiment_free(experiment);
    free(text);
    free(all);
    assert_int_equal(faults, 0);
}

static double distance(const Trial *trial, const Wide *truth)
{
    double largest = 0;
    for (size_t i = 0; i < trial->system->dim; i++)
        largest = fmax(largest, fabs(wide_difference(trial->final[i], truth[i])));
    return largest;
}

/* They state no order, so their promise is that the error follows the tolerance. */
static void methods_without_fixed_steps_follow_their_tolerance(void **state)
{
    const Facts *facts = *state;
    const double duration = 2;
    Trial *truth = trial_new(facts->name, "verner9", (Scheme){.adaptive = true});
    assert_int_equal(trial_run(truth, duration, 1e-15), RUN_OK);
    for (const Method *method = methods; method < methods + method_count; method++) {
        if (method->traits & METHOD_FIXED_STEP)
            continue;
        Trial *trial = trial_new(facts->name, method->name, (Scheme){.adaptive = true});
        for (int digits = 6; digits <= 12; digits += 3) {
            assert_int_equal(trial_run(trial, duration, pow(10, -digits)), RUN_OK);
            double error = distance(trial, truth->final);
            CHECK(error < pow(10, 4 - digits), "%s at 1e-%d: %g", method->name, digits, error);
        }
        trial_free(trial);
    }
    trial_free(truth);
}

/* The worst error of one step from several points of the motion, since at any one of them the
 * leading term may all but vanish. */
static double one_step_error(Trial *trial, Trial *truth, double step)
{
    enum { STARTS = 8 };
    size_t size = truth->system->dim * sizeof(Wide);
    Wide first[TRIAL_SYMBOLS];
    memcpy(first, truth->initial, size);
    double worst = NAN;
    for (int i = 0; i < STARTS; i++) {
        memcpy(trial->initial, truth->initial, size);
        assert_int_equal(trial_run(truth, step, 1e-15), RUN_OK);
        if (trial_run(trial, step, step) == RUN_OK) /* bsimp refuses some starts */
            worst = fmax(worst, distance(trial, truth->final));
        assert_int_equal(trial_run(truth, 0.7, 1e-15), RUN_OK);
        memcpy(truth->initial, truth->final, size);
    }
    memcpy(truth->initial, first, size);
    return worst;
}

/* In logarithms, over the errors that are small but clear of round-off. */
static double slope_of_one_step(Trial *trial, Trial *truth)
{
    enum { LENGTHS = 80 };
    double log_step[LENGTHS], log_error[LENGTHS];
    size_t count = 0;
    for (int i = 0; i < LENGTHS; i++) {
        double step = 16 * pow(0.9, i), error = one_step_error(trial, truth, step);
        if (error < 1e-12)
            break;
        log_step[count] = log(step);
        log_error[count] = log(error);
        count = error < 1e-6 ? count + 1 : 0;
    }
    CHECK(count >= 4, "only %zu steps have a usable error", count);
    double intercept, slope, unused[4];
    gsl_fit_linear(log_step, 1, log_error, 1, count, &intercept, &slope, unused, unused + 1,
                   unused + 2, unused + 3);
    return slope;
}

/* One step errs as dt^(order + 1), and its length can be varied finely. Even so, double ends before
 * the slope is asymptotic on the chaotic systems, so this can only bound the order from below. */
static void the_highest_orders_of_gsl_show_in_one_step(void **state)
{
    const Facts *facts = *state;
    Trial *truth = trial_new(facts->name, "verner9", (Scheme){.adaptive = true});
    for (const Method *method = methods; method < methods + method_count; method++) {
        if (!outruns_double(method))
            continue;
        Trial *trial = trial_new(facts->name, method->name, (Scheme){0});
        double order = slope_of_one_step(trial, truth) - 1;
        CHECK(order > 0.8 * method->order, "%s shows order %g", method->name, order);
        trial_free(trial);
    }
    trial_free(truth);
}

/* An argument such as "*tolerance" picks tests by name. */
int main(int argc, char **argv)
{
    cmocka_set_test_filter(argc > 1 ? argv[1] : NULL);
    int failed = 0;
    for (size_t i = 0; i < COUNT_OF(systems); i++) {
        void *facts = (void *)&systems[i];
        const struct CMUnitTest tests[] = {
            cmocka_unit_test_prestate(every_method_keeps_its_promises, facts),
            cmocka_unit_test_prestate(methods_without_fixed_steps_follow_their_tolerance, facts),
            cmocka_unit_test_prestate(the_highest_orders_of_gsl_show_in_one_step, facts),
        };
        failed += cmocka_run_group_tests_name(systems[i].name, tests, NULL, NULL);
    }
    return failed;
}
