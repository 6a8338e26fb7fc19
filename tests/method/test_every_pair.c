/* Every method on every smooth built-in system, and those that use structure on systems typed with
 * momenta. What each pair must show is worked out from the facts in the tables, not from what the
 * program finds in the equations. */
#include "support/check.h"

#include <stdio.h>

#include "audit/audit.h"
#include "base/memory.h"
#include "base/parallel.h"
#include "support/trial.h"

typedef struct {
    const char *name;
    bool velocity_dependent, conservative, frictionless;
    bool odd_speeds;  /* q' is not a constant matrix times p */
    const char *text; /* NULL for a built-in */
} Facts;

static const Facts systems[] = {
    {"simple", .conservative = true, .frictionless = true},
    {"damped", .velocity_dependent = true},
    {"driven", .frictionless = true},
    {"spring", .velocity_dependent = true, .conservative = true, .frictionless = true},
    {"double", .velocity_dependent = true, .conservative = true, .frictionless = true},
    {"elastic-double", .velocity_dependent = true, .conservative = true, .frictionless = true},
};

static const Facts typed_systems[] = {
    {"typed: a mass matrix", .frictionless = true,
     .text = "[equations]\nb' = -sin(y) - x/3 + cos(t)\nx' = a/2 + b/5 + 1/7\na' = -x^3 - y/3\n"
             "y' = a/5 + b\n[initial]\nx = 1\ny = 2\na = 0.3\nb = 0\n"},
    {"typed: relativistic, with time in both groups", .frictionless = true, .odd_speeds = true,
     .text = "[equations]\nq' = (2 + sin(t))*p/sqrt(1 + p^2)\np' = -q*(1 + cos(2*t)/3)\n"
             "[initial]\nq = 1\np = 0.3\n"},
    {"typed: a changing mass", .frictionless = true, .odd_speeds = true,
     .text = "[hamiltonian]\ncoordinates = q\nmomenta = p\nH = p^2*exp(-t/3)/2 - 4*cos(q)\n"
             "[initial]\nq = 2\np = 0\n"},
    {"typed: Lotka-Volterra in logarithms", .frictionless = true, .odd_speeds = true,
     .text = "[equations]\nu' = 1 - exp(v)\nv' = exp(u) - 2\n[initial]\nu = 0\nv = 0.5\n"},
    {"typed: groups of different sizes",
     .text = "[equations]\nclock' = 1\nq' = p/2\np' = -8*sin(q) + cos(clock)\n"
             "[initial]\nq = 2\np = 0\nclock = 0\n"},
    {"typed: not separable, with time", .velocity_dependent = true, .frictionless = true,
     .text = "[hamiltonian]\ncoordinates = q\nmomenta = p\n"
             "H = (1 + q^2)*(1 + p^2)/2 + q*p*sin(t)/3\n[initial]\nq = 1\np = 0.2\n"},
};

/* NULL if the method must run at fixed steps. */
static const char *true_obstacle(const Method *method, const Facts *facts)
{
    if (!(method->traits & METHOD_FIXED_STEP))
        return "chooses its own steps";
    if (method->traits & METHOD_NEEDS_SEPARABLE && facts->velocity_dependent)
        return facts->text ? "not separable" : "depend on velocity";
    if (method->traits & METHOD_NEEDS_LINEAR_SPEEDS && facts->odd_speeds)
        return "only with a kinetic energy that";
    if (method->traits & METHOD_NEEDS_CONSERVATION && !facts->conservative)
        return "does not conserve";
    return NULL;
}

/* Where forces depend on velocity, only a method that steps in (q, p) stays symplectic. */
static Answer expected_symplecticity(const Method *method, const Facts *facts)
{
    bool canonical = method->engine == ENGINE_COMPOSITION || method->engine == ENGINE_COLLOCATION ||
                     method->engine == ENGINE_SYMPLECTIC_EULER;
    if (!facts->frictionless)
        return ANSWER_NOT_MEASURED;
    return method->traits & METHOD_SYMPLECTIC && (canonical || !facts->velocity_dependent)
               ? ANSWER_YES
               : ANSWER_NO;
}

/* GSL has no quad, and in double these reach round-off before their slopes settle. Their
 * orders are tested by the order conditions, in backend/test_gsl.c. */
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
    size_t count = 0;
    for (size_t i = 0; i < method_count; i++)
        if (facts->text ? methods[i].traits & METHOD_NEEDS_PARTITION ||
                              methods[i].engine == ENGINE_COLLOCATION
                        : !(methods[i].traits & METHOD_NEEDS_CONSTRAINTS))
            all[count++] = &methods[i];
    char *text =
        string_printf("[experiment]\nduration = 80\n%s%s\n",
                      facts->text ? "" : "system = ", facts->text ? facts->text : facts->name);
    Error err = {0};
    Experiment *experiment = NULL;
    CHECK_OK(experiment_parse(&experiment, "pairs.ini", text, NULL, &err), &err);
    Audit audit;
    AuditRequest request = {all, count, .jobs = available_cores()};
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

/* Repeats each step of a run accurately, from where the run began it. */
typedef struct {
    Trial *truth;
    double tolerance;
    double t;   /* of the state in truth->initial; NaN before the first */
    double sum; /* of each step's error over what the tolerance allows it */
    size_t steps;
} LocalErrors;

static void see_steps(void *context, const double *rows, size_t count)
{
    LocalErrors *errors = context;
    Trial *truth = errors->truth;
    size_t dim = truth->system->dim;
    for (size_t row = 0; row < count; row++, rows += row_width(truth->system)) {
        const double *state = rows + ROW_STATE;
        if (!isnan(errors->t)) {
            Problem problem = trial_problem(truth, rows[ROW_TIME] - errors->t, 1e-15);
            problem.start = wide_of(errors->t);
            stepper_run(truth->stepper, &problem, NULL, truth->final, &truth->outcome);
            assert_int_equal(truth->outcome.status, RUN_OK);
            double squares = 0;
            for (size_t i = 0; i < dim; i++) {
                double size = fmax(fabs(state[i]), fabs(truth->initial[i].hi));
                squares += pow((state[i] - truth->final[i].hi) / (1 + size), 2);
            }
            errors->sum += sqrt(squares / dim) / errors->tolerance;
            errors->steps++;
        }
        errors->t = rows[ROW_TIME];
        for (size_t i = 0; i < dim; i++)
            truth->initial[i] = wide_of(state[i]);
    }
}

/* A tolerance bounds each step's own error; the final error also grows with the number of steps and
 * with the motion's sensitivity. The controllers aim just below 1, by an estimate that has only the
 * leading term, so a single step may miss but their mean stays near 1. */
static void methods_that_show_no_order_follow_their_tolerance(void **state)
{
    const Facts *facts = *state;
    Trial *truth = trial_new(facts->name, "verner9", (Scheme){.adaptive = true});
    for (const Method *method = methods; method < methods + method_count; method++) {
        if (method->traits & METHOD_FIXED_STEP && !outruns_double(method))
            continue;
        Trial *trial = trial_new(facts->name, method->name, (Scheme){.adaptive = true});
        for (int digits = 6; digits <= 12; digits += 3) {
            LocalErrors errors = {truth, pow(10, -digits), .t = NAN};
            Problem problem = trial_problem(trial, 2, errors.tolerance);
            stepper_run(trial->stepper, &problem, &(Observer){.see = see_steps, .context = &errors},
                        trial->final, &trial->outcome);
            assert_int_equal(trial->outcome.status, RUN_OK);
            CHECK(errors.sum < 2.0 * errors.steps, "%s at 1e-%d: steps err by %g tolerances",
                  method->name, digits, errors.sum / errors.steps);
        }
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
            cmocka_unit_test_prestate(methods_that_show_no_order_follow_their_tolerance, facts),
        };
        failed += cmocka_run_group_tests_name(systems[i].name, tests, NULL, NULL);
    }
    for (size_t i = 0; i < COUNT_OF(typed_systems); i++) {
        const struct CMUnitTest tests[] = {
            {typed_systems[i].name, every_method_keeps_its_promises,
             .initial_state = (void *)&typed_systems[i]},
        };
        failed += cmocka_run_group_tests_name("typed", tests, NULL, NULL);
    }
    return failed;
}
