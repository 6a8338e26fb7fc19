/* The ways in which GSL's steppers mislead a caller, and that none of them reaches a result. */
#include "support/check.h"

#include "backend/gsl.h"
#include "base/memory.h"
#include "support/trial.h"

static const char pendulum[] = "[equations]\nx'' = -sin(x)\nenergy = x_dot^2/2 - cos(x)\n"
                               "[initial]\nx = 2\nx_dot = 0\n";

/* Calls `check` for each GSL stepper, adaptive and, where it can be, at fixed steps. */
static void for_each_stepper(const char *system, void (*check)(Trial *, const Method *))
{
    int count = 0;
    for (const Method *method = methods; method < methods + method_count; method++) {
        count += method->engine == ENGINE_GSL;
        for (int fixed = 0;
             method->engine == ENGINE_GSL && fixed <= !!(method->traits & METHOD_FIXED_STEP);
             fixed++) {
            Trial *trial = trial_new(system, method->name, (Scheme){.adaptive = !fixed});
            check(trial, method);
            trial_free(trial);
        }
    }
    assert_int_equal(count, 11);
}

static void gsl_rk4_is_two_half_steps_and_its_evaluations_say_so(void **state)
{
    (void)state;
    Trial *gsl = trial_new(pendulum, "gsl-rk4", (Scheme){0}),
          *ours = trial_new(pendulum, "rk4", (Scheme){0});
    trial_run(gsl, 10, 0.1);
    trial_run(ours, 10, 0.05);
    CHECK_NEAR(gsl->final[0].hi, ours->final[0].hi, 1e-13);
    assert_int_equal(gsl->outcome.counts.evaluations, 11 * 100);
    assert_int_equal(ours->outcome.counts.evaluations, 8 * 100);
    trial_free(gsl);
    trial_free(ours);
}

static void check_stops_at_nan(Trial *trial, const Method *method)
{
    RunStatus status = trial_run(trial, 2, trial->adaptive ? 1e-6 : 0.01);
    CHECK(status == RUN_DIVERGED || status == RUN_FAILED, "%s is %s", method->name,
          run_status_name(status));
    CHECK_NEAR(trial->outcome.t_reached, 1, 0.02);
    assert_true(isfinite(trial->final[0].hi));
}

static void nan_is_never_a_success(void **state)
{
    (void)state;
    for_each_stepper("[equations]\ny' = sqrt(1 - t)\n[initial]\ny = 0\n", check_stops_at_nan);
}

static void check_repeats(Trial *trial, const Method *method)
{
    double setting = trial->adaptive ? 1e-6 : 0.1;
    CHECK(trial_run(trial, 10, setting) == RUN_OK, "%s: %s", method->name, trial->outcome.note);
    if (!trial->adaptive) /* no error test refuses a step, and t is not a running sum */
        assert_true(trial->outcome.counts.steps == 100 && trial->outcome.counts.rejected == 0);
    Problem problem = trial_problem(trial, 10, setting);
    problem.repeats = 3;
    Wide final[2];
    Outcome unrecorded;
    stepper_run(trial->stepper, &problem, NULL, final, &unrecorded);
    assert_memory_equal(final, trial->final, sizeof final);
    assert_int_equal(unrecorded.counts.evaluations, trial->outcome.counts.evaluations);
    assert_int_equal(unrecorded.counts.rejected, trial->outcome.counts.rejected);
    assert_int_equal(unrecorded.counts.jacobians > 0,
                     (method->traits & METHOD_NEEDS_JACOBIAN) != 0);
}

static void neither_recording_nor_repeating_changes_a_run(void **state)
{
    (void)state;
    for_each_stepper(pendulum, check_repeats);
}

static void fixed_steps_do_not_cut_the_newton_iteration_short(void **state)
{
    (void)state;
    Trial *trial = trial_new(pendulum, "gsl-rk4imp", (Scheme){0});
    assert_int_equal(trial_run(trial, 1000, 0.2), RUN_OK);
    assert_true(trial->energy_change < 1e-6); /* cut short, it drifts to 6e-2 */
    assert_int_equal(trial_run(trial, 1000, 50), RUN_FAILED);
    CHECK_CONTAINS(trial->outcome.note, "did not converge");
    trial_free(trial);
}

/* Backward Euler on x'' = -9.81 sin x, by a scalar iteration that contracts tenfold or more. */
static double backward_euler_angle(double x, double h, int steps)
{
    for (double v = 0; steps > 0; steps--) {
        double next = x;
        for (int pass = 0; pass < 30; pass++)
            next = x + h * (v - h * 9.81 * sin(next));
        v = (next - x) / h;
        x = next;
    }
    return x;
}

/* GSL cannot get these steps to 12 digits in its 7 passes. */
static void long_steps_are_solved_far_below_their_error_in_any_units(void **state)
{
    (void)state;
    Trial *trial = trial_new("[equations]\nx' = u*v\nv' = -9.81*sin(x/u)\nbig' = 0\n"
                             "[parameters]\nu = 1\n[initial]\nx = 1\nv = 0\nbig = 1e15\n",
                             "gsl-rk1imp", (Scheme){0});
    double evaluations = NAN;
    for (int power = -15; power <= 15; power += 15) {
        double unit = pow(10, power);
        trial->values[0] = wide_of(unit);
        trial->initial[0] = wide_of(unit * M_PI / 2);
        CHECK(trial_run(trial, 2, 0.1) == RUN_OK, "1e%d: %s", power, trial->outcome.note);
        /* The method itself errs by 0.1 and more. */
        CHECK_NEAR(trial->final[0].hi / unit, backward_euler_angle(M_PI / 2, 0.05, 40), 1e-8);
        evaluations = isnan(evaluations) ? trial->outcome.counts.evaluations : evaluations;
        CHECK_NEAR(trial->outcome.counts.evaluations, evaluations, 0.02 * evaluations);
    }
    trial_free(trial);
}

static void the_energy_stays_bounded_where_the_iteration_is_at_its_limit(void **state)
{
    (void)state;
    const char *names[] = {"gsl-rk2imp", "gsl-rk4imp"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        Trial *trial = trial_new(pendulum, names[i], (Scheme){0});
        assert_int_equal(trial_run(trial, 200, 1), RUN_OK);
        double early = trial->energy_change;
        assert_int_equal(trial_run(trial, 2e4, 1), RUN_OK);
        CHECK_NEAR(trial->energy_change / early, 1, 0.1);
        trial_free(trial);
    }
}

static bool iterates(const Method *method)
{
    return method->traits & METHOD_NEEDS_JACOBIAN && method->traits & METHOD_STEP_DOUBLING;
}

/* In each, some state has no size of its own to be judged by. */
static void states_at_0_or_at_rest_do_not_fail_the_iteration(void **state)
{
    (void)state;
    static const struct {
        const char *system;
        double duration, step, first_state;
    } cases[] = {
        {"[equations]\nx'' = 8 - 7*x - x^3 - 2*x_dot\n[initial]\nx = 0\nx_dot = 0\n", 50, 0.002, 1},
        {"[equations]\nx' = -x\ny' = (x + 1)^2 - x^2 - 2*x - 1\n[initial]\nx = 1\ny = 0\n", 1, 1e-3,
         1 / M_E},
        {"[equations]\nd' = c^2\ne' = d^2\nf' = e^2\nc' = b^2\nb' = t^2\n"
         "[initial]\nb = 0\nc = 0\nd = 0\ne = 0\nf = 0\n",
         2, 0.002, 32768.0 / (15 * 63 * 63)},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        for (const Method *method = methods; method < methods + method_count; method++) {
            if (!iterates(method))
                continue;
            Trial *trial = trial_new(cases[i].system, method->name, (Scheme){0});
            CHECK(trial_run(trial, cases[i].duration, cases[i].step) == RUN_OK, "%zu, %s: %s", i,
                  method->name, trial->outcome.note);
            /* The fastest rate is that of t^15 at t = 2. */
            CHECK_NEAR(trial->final[0].hi, cases[i].first_state,
                       pow(7.5 * cases[i].step, method->order));
            trial_free(trial);
        }
}

/* A rooted tree, as each vertex's depth in preorder. Its system has a state for each vertex, whose
 * rate is the product of its children. One step of length 1 from 0 ends, at the root, on the
 * method's elementary weight. A method has order p if that is exact for all trees of p vertices or
 * fewer (Hairer, Norsett and Wanner, Solving ODEs I, II.2). */
enum { MOST_VERTICES = 16 };
typedef struct {
    int count, depth[MOST_VERTICES];
} Tree;

/* The product of a vertex's children's values, but for `skipped`. */
static double over_children(const Tree *tree, const double *y, int vertex, int skipped)
{
    double product = 1;
    for (int i = vertex + 1; i < tree->count && tree->depth[i] > tree->depth[vertex]; i++)
        if (tree->depth[i] == tree->depth[vertex] + 1 && i != skipped)
            product *= y[i];
    return product;
}

static int tree_rhs(double t, const double *y, double *dydt, void *context)
{
    (void)t;
    const Tree *tree = context;
    for (int i = 0; i < tree->count; i++)
        dydt[i] = over_children(tree, y, i, -1);
    return 0;
}

static int tree_jacobian(double t, const double *y, double *dfdy, double *dfdt, void *context)
{
    (void)t;
    const Tree *tree = context;
    size_t count = (size_t)tree->count;
    memset(dfdy, 0, count * count * sizeof *dfdy);
    memset(dfdt, 0, count * sizeof *dfdt);
    for (int child = 1; child < tree->count; child++) {
        int parent = child;
        while (tree->depth[parent] >= tree->depth[child])
            parent--;
        dfdy[parent * tree->count + child] = over_children(tree, y, parent, child);
    }
    return 0;
}

/* Beyer and Hedetniemi's order, from the path to the bush. False after the last. */
static bool next_tree(Tree *tree)
{
    int last = tree->count - 1;
    while (last > 0 && tree->depth[last] == 1)
        last--;
    if (last == 0)
        return false;
    int parent = last;
    while (tree->depth[parent] >= tree->depth[last])
        parent--;
    for (int i = last; i < tree->count; i++)
        tree->depth[i] = tree->depth[i - (last - parent)];
    return true;
}

/* The relative error of the weight; the exact one is 1 over the product of the subtrees' sizes. */
static double weight_error(Library *library, Tree *tree)
{
    double y[MOST_VERTICES] = {0};
    library->restart(library->self, &(Callbacks){tree_rhs, tree_jacobian, tree});
    assert_int_equal(library->step(library->self, 0, 1, y), 0);
    for (int vertex = 0; vertex < tree->count; vertex++) {
        int end = vertex + 1;
        while (end < tree->count && tree->depth[end] > tree->depth[vertex])
            end++;
        y[0] *= end - vertex;
    }
    return fabs(y[0] - 1);
}

/* Slopes cannot show the highest orders in double, but the order conditions can. The steppers that
 * iterate are left to their slopes: on a tree, GSL's Newton iteration ends one half step so
 * abruptly that it gives the other a single pass. */
static void each_stepper_meets_the_conditions_of_its_order_and_no_more(void **state)
{
    (void)state;
    static const int tree_counts[] = {0, 1, 1, 2, 4, 9, 20, 48, 115, 286, 719, 1842, 4766, 12486};
    const double rounding = 1e-11, defect = 1e-6;
    for (const Method *method = methods; method < methods + method_count; method++)
        for (int count = 1; method->engine == ENGINE_GSL && method->order > 0 && !iterates(method);
             count++) {
            Library *library = gsl_library_new(method->data, (size_t)count, 0, 0);
            Tree tree = {count, {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15}};
            double worst = 0;
            int seen = 0;
            do {
                worst = fmax(worst, weight_error(library, &tree));
                seen++;
            } while (worst < defect && next_tree(&tree));
            gsl_library_free(library);
            if (count > method->order) {
                CHECK(worst >= defect, "%s has order %d", method->name, count);
                break;
            }
            CHECK(worst < rounding, "%s misses order %d by %g", method->name, count, worst);
            assert_int_equal(seen, tree_counts[count]);
        }
}

static void bsimp_gets_the_true_time_derivative(void **state)
{
    (void)state;
    Trial *trial = trial_new("[equations]\ny' = -50*(y - sin(t)) + cos(t)\n[initial]\ny = 0\n",
                             "gsl-bsimp", (Scheme){0});
    assert_int_equal(trial_run(trial, 1, 0.05), RUN_OK);
    CHECK_NEAR(trial->final[0].hi, sin(1), 1e-12);
    trial_free(trial);
}

static void a_step_that_bsimp_abandons_is_not_a_result(void **state)
{
    (void)state;
    Trial *trial = trial_new("driven", "gsl-bsimp", (Scheme){0});
    int abandoned = 0;
    for (int steps = 8; steps < 200; steps++) {
        if (trial_run(trial, 1, 1.0 / steps) == RUN_OK)
            CHECK_NEAR(trial->final[0].hi, 0.183831657338339079, 1e-11); /* data/states.csv */
        else
            abandoned += strstr(trial->outcome.note, "abandoned") != NULL;
    }
    print_message("%d of 192 runs had a step abandoned\n", abandoned);
    trial_free(trial);
}

static void tolerances_that_would_abort_or_never_end_do_neither(void **state)
{
    (void)state;
    Trial *trial = trial_new(pendulum, "gsl-msbdf", (Scheme){.adaptive = true});
    assert_int_equal(trial_run(trial, 1, 1e-30), RUN_UNSUPPORTED);
    CHECK_CONTAINS(trial->outcome.note, "finer than double");
    Problem problem = trial_problem(trial, 1, 1e-8);
    problem.abs_tolerance = 0; /* and x_dot starts at exactly 0 */
    stepper_run(trial->stepper, &problem, NULL, trial->final, &trial->outcome);
    assert_int_equal(trial->outcome.status, RUN_OK);
    trial_free(trial);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(gsl_rk4_is_two_half_steps_and_its_evaluations_say_so),
        cmocka_unit_test(nan_is_never_a_success),
        cmocka_unit_test(neither_recording_nor_repeating_changes_a_run),
        cmocka_unit_test(fixed_steps_do_not_cut_the_newton_iteration_short),
        cmocka_unit_test(long_steps_are_solved_far_below_their_error_in_any_units),
        cmocka_unit_test(the_energy_stays_bounded_where_the_iteration_is_at_its_limit),
        cmocka_unit_test(states_at_0_or_at_rest_do_not_fail_the_iteration),
        cmocka_unit_test(each_stepper_meets_the_conditions_of_its_order_and_no_more),
        cmocka_unit_test(bsimp_gets_the_true_time_derivative),
        cmocka_unit_test(a_step_that_bsimp_abandons_is_not_a_result),
        cmocka_unit_test(tolerances_that_would_abort_or_never_end_do_neither),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
