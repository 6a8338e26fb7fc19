/* Every method on every smooth built-in system. What each pair must show is worked out from the
 * facts in `systems`, not from what the program finds in the equations. */
#include "support/check.h"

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

int main(void)
{
    int failed = 0;
    for (size_t i = 0; i < COUNT_OF(systems); i++) {
        void *facts = (void *)&systems[i];
        const struct CMUnitTest tests[] = {
            cmocka_unit_test_prestate(every_method_keeps_its_promises, facts),
            cmocka_unit_test_prestate(methods_without_fixed_steps_follow_their_tolerance, facts),
        };
        failed += cmocka_run_group_tests_name(systems[i].name, tests, NULL, NULL);
    }
    return failed;
}
