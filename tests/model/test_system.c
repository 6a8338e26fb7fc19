#include "support/check.h"

#include "base/memory.h"
#include "model/values.h"
#include "support/systems.h"

#define START "[initial]\nx = 1\nx_dot = 0\n"
#define OSCILLATOR "[equations]\nx'' = -x\n" START
#define MASS "[lagrangian]\ncoordinates = x\nkinetic = x'^2/2\n"

static void check_refused(const char *text, const char *cause)
{
    Error err = {0};
    System *system = NULL;
    CHECK(system_from_text(&system, "s.ini", text, &err) == BAD_INPUT, "accepted:\n%.300s", text);
    assert_null(system);
    CHECK_CONTAINS(err.message, cause);
    CHECK(err.count == 1, "one fault gave %zu messages:\n%s", err.count, err.message);
}

static void each_fault_is_named_once_at_its_line(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"[equations]\nx'' = -x_dto\n" START,
         "s.ini:2: unknown symbol 'x_dto'; did you mean 'x_dot'"},
        {"[equations]\nx'' = -2x\n" START,
         "s.ini:2: an operator is missing; to multiply, write 2*x"},
        {"[equations]\nx'' = -x\n[initial]\nx = 1\n", "s.ini:2: the state 'x_dot' has no initial"},
        {OSCILLATOR "z = 1\n",
         "s.ini:6: unknown state 'z'; it has an initial value but no equation"},
        {OSCILLATOR "x' = 1\n", "s.ini:6: 'x_dot' and 'x'' both set x_dot"},
        {OSCILLATOR "[definitions]\na = b\nb = c + 1\nc = a\n",
         "s.ini:7: circular definition: a -> b -> c -> a"},
        {OSCILLATOR "[parameters]\nk = 2*k\n", "s.ini:7: circular definition: k -> k"},
        {OSCILLATOR "[parameters]\nt = 1\n", "s.ini:7: 't' would shadow the time"},
        {OSCILLATOR "[parameters]\npi = 3\n", "'pi' would shadow the constant"},
        {OSCILLATOR "[parameters]\nexp = 3\n", "'exp' would shadow a function"},
        {OSCILLATOR "[parameters]\nmy-k = 3\n", "'my-k' cannot be a name"},
        {OSCILLATOR "[parameters]\nl = 1,05\n", "s.ini:7: a decimal comma"},
        {OSCILLATOR "[parameters]\nl = 1 m\nm = 2\n", "the unit 'm' cannot be used"},
        {OSCILLATOR "[parameters]\nl = 5 ms\n[units]\nl = m\n", "the unit 'ms' cannot be used"},
        {OSCILLATOR "[parameters]\nl = 0\n[limits]\npositive = l\n", "s.ini:7: l must be positive"},
        {OSCILLATOR "[parameters]\nl = w\n[definitions]\nw = 2*t\n", "must be a constant"},
        {OSCILLATOR "[parameters]\nx = 2\n", "'x' is already a parameter"},
        {OSCILLATOR "[definitions]\nx = 2\n", "'x' is already a state"},
        {OSCILLATOR "[limits]\npositiv = x\n", "did you mean 'positive'"},
        {OSCILLATOR "[units]\nxx = m\n", "did you mean 'x'"},
        {OSCILLATOR "[compare rest]\nenergy = 0\n", "no energy to compare"},
        {OSCILLATOR "[drawing]\nbob = x\n", "a comma and then y"},
        {OSCILLATOR "[drawing]\nbob = x, 0\nbob.tensoin = x\n", "did you mean 'tension'"},
        {OSCILLATOR MASS, "not both"},
        {START, "there is no system"},
        {"[equations]\nx'' = -x\nenergi = x\n" START, "did you mean 'energy'"},
        {"[equations]\nx'' = -x\nenergy = x\nEnergy = x\n" START, "s.ini:4: duplicate key"},
        {"[equations]\nx'' = -x\nkinetic = x\n" START, "needs both kinetic and potential"},
        {"[equations]\nx'' = -x\nx' = 1\n" START, "s.ini:3: 'x' has an equation already"},
        {"[equations]\nx''' = -x\n" START, "of order 3"},
        {"[equations]\nx'' = d(x_dot)\n" START, "needs an acceleration"},
        {"[equations]\nx'' = d(x + 1)\n[parameters]\nd = 2\n" START, "d(...) is ambiguous"},
        {"[lagrangian]\ncoordinates = x\npotential = x\n" START, "no kinetic energy"},
        {"[lagrangian]\nkinetic = 1\n", "no coordinates"},
        {MASS "potental = x\n" START, "did you mean 'potential'"},
        {MASS "force.y = 1\n" START, "a force acts on a coordinate"},
        {MASS "force.x_dot = 1\n" START, "write force.x"},
        {MASS "velocities = x_dot, w\n" START, "1 coordinates but 2 velocities"},
        {MASS "potential = sign(x - 3)\n" START, "s.ini:4: the potential energy jumps"},
        {"[lagrangian]\ncoordinates = x\nkinetic = x^2\n" START,
         "s.ini:3: the mass matrix is singular"},
        {"[lagrangian]\ncoordinates = x, y\nkinetic = (x' + y')^2\n" START "y = 0\ny' = 0\n",
         "the mass matrix is singular"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        check_refused(cases[i][0], cases[i][1]);
}

static void all_faults_are_reported_together(void **state)
{
    (void)state;
    Error err = {0};
    System *system;
    assert_int_equal(system_from_text(&system, "s.ini",
                                      "[equations]\nx' = 2v\nv' = -k*w\n[definitions]\nw = (x\n"
                                      "[parameters]\nk = 1/0\n[initial]\nx = 1\n",
                                      &err),
                     BAD_INPUT);
    static const char *const lines[] = {"s.ini:2:", "s.ini:3:", "s.ini:5:", "s.ini:7:"};
    for (size_t i = 0; i < COUNT_OF(lines); i++)
        CHECK_CONTAINS(err.message, lines[i]);
    assert_int_equal(err.count, COUNT_OF(lines));
}

static void sizes_past_the_limits_are_refused(void **state)
{
    (void)state;
    Text states = {0}, coordinates = {0}, derivatives = {0};
    text_add(&states, "[equations]\n");
    for (int i = 0; i <= STATE_LIMIT; i++)
        text_printf(&states, "y%d' = 1\n", i);
    check_refused(states.data, "too many states");
    text_add(&coordinates, "[lagrangian]\ncoordinates = q");
    for (int i = 0; i < COORDINATE_LIMIT; i++)
        text_printf(&coordinates, ", q%d", i);
    check_refused(coordinates.data, "too many coordinates");
    text_add(&derivatives, OSCILLATOR "[definitions]\na0 = tan(t)/exp(t^2)\n");
    for (int i = 0; i < 200; i++)
        text_printf(&derivatives, "a%d = d(a%d)\n", i + 1, i);
    check_refused(derivatives.data, "too large");
    text_free(&states);
    text_free(&coordinates);
    text_free(&derivatives);
}

static void a_long_chain_of_definitions_resolves_in_any_order(void **state)
{
    (void)state;
    Text text = {0};
    text_add(&text, "[equations]\nx' = a0\n[initial]\nx = 1\n[definitions]\n");
    for (int i = 0; i < 9000; i++)
        text_printf(&text, "a%d = a%d + x\n", i, i + 1);
    text_add(&text, "a9000 = 0\n");
    System *system = system_of(text.data);
    double rate;
    evaluate_at(system, system->rhs, 1, 0, (double[]){1}, &rate);
    assert_true(rate == 9000);
    system_free(system);
    text_free(&text);
}

static void pairs_are_found_in_any_order(void **state)
{
    (void)state;
    System *system = system_of("[equations]\nv' = -x - y'\ny'' = -y\nx' = v\nz' = v\n"
                               "[initial]\nv = 0\ny = 1\ny' = 0\nx = 0\nz = 0\n");
    assert_string_equal(system->states[2].name, "y_dot");
    assert_int_equal(system->dof, 2);
    assert_true(system->position[0] == 1 && system->velocity[0] == 2);
    assert_true(system->position[1] == 3 && system->velocity[1] == 0);
    assert_true(!system->second_order && system->velocity_dependent && !system->time_dependent);
    system_free(system);
}

static void the_jacobian_is_by_rows(void **state)
{
    (void)state;
    System *system =
        system_of("[equations]\nx' = x*y + t^2\ny' = sin(x)\n[initial]\nx = 2\ny = 3\n");
    Expr exprs[6];
    double found[6], expected[] = {3, 2, cos(2), 0, 10, 0};
    system_jacobian(system, exprs, exprs + 4);
    evaluate_at(system, exprs, 6, 5, (double[]){2, 3}, found);
    assert_memory_equal(found, expected, sizeof found);
    assert_true(system->states[0].angle && !system->states[1].angle);
    system_free(system);
}

static void defaults_follow_an_overridden_parameter(void **state)
{
    (void)state;
    Error err = {0};
    System *system = system_of("[equations]\nx' = w\n[parameters]\nw = sqrt(k)\nk = 4\nK = 1\n"
                               "[initial]\nX = tenth\n[definitions]\ntenth = w/10\n"
                               "[limits]\npositive = k\n");
    Wide values[4];
    Override nine = {1, "9", {"sweep", 3}}, negative = {1, "-1", {"sweep", 3}};
    CHECK_OK(values_wide(values, system, (Overrides){&nine, 1}, &err), &err);
    assert_true(values[0].hi == 3 && values[3].hi == 0.3);
    CHECK_NEAR(values[3].mid, fma(-values[3].hi, 10, 3) / 10, 1e-32);
    assert_int_equal(values_wide(values, system, (Overrides){&negative, 1}, &err), BAD_INPUT);
    CHECK_CONTAINS(err.message, "sweep:3: k must be positive");
    assert_true(values_depend_on(system, 0) && values_depend_on(system, 1) &&
                !values_depend_on(system, 2));
    assert_int_equal(system_find_symbol(system, "K"), 2);
    assert_int_equal(system_find_symbol(system, "W"), 0);
    system_free(system);
}

static void an_experiment_s_additions_survive_as_text(void **state)
{
    (void)state;
    const char *additions = "[parameters]\nL = 2\n[initial]\ntheta' = 3\n[limits]\npositive = b\n"
                            "[compare Rest Energy]\nenergy = 0\ntheta = theta*exp(-t)\n"
                            "[drawing]\nweight = (0, -1)\nweight.anchor = none\n";
    Error err = {0};
    Config *overlay = NULL;
    System *system = NULL;
    CHECK_OK(config_parse(&overlay, "study.ini", additions, strlen(additions), &err), &err);
    CHECK_OK(system_built_in(&system, "damped", overlay, &err), &err);
    config_free(overlay);
    assert_string_equal(system->symbols[1].place.file, "study.ini");

    System *again = system_of(system->text);
    assert_string_equal(again->text, system->text);
    double *values = defaults_of(again);
    assert_true(values[1] == 2 && values[5] == 3 && again->symbols[3].must_be_positive);
    assert_true(again->comparison_count == 2 && again->comparisons[1].state == 0);
    assert_true(expr_is_zero(again->graph, again->comparisons[0].value));
    assert_true(again->bob_count == 2 && again->bobs[1].anchor_x == EXPR_NONE);
    assert_string_equal(again->quantities[ENERGY].unit, "J");
    free(values);
    system_free(again);
    system_free(system);
}

static void energy_is_called_conserved_only_if_it_is(void **state)
{
    (void)state;
#define WITH_FORCE(force) "[equations]\nx'' = -x + " force "\nenergy = x^2 + x'^2\n" START
    static const struct {
        const char *source;
        bool conserved;
    } cases[] = {
        {"simple", true},
        {"damped", false},
        {"driven", false},
        {"slack-spring", true},
        {"elastic-double", true},
        {OSCILLATOR, false},
        {WITH_FORCE("b*x'") "[parameters]\nb = 0\n", true},
        {WITH_FORCE("b*x'") "[parameters]\nb = 1e-30\n", false},
        {WITH_FORCE("tan(x)*cos(x) - sin(x)"), true},
        {WITH_FORCE("exp(-100*(t - 50)^2)"), false},
        {WITH_FORCE("sign(t - 5) - sign(t - 5.001)"), false},
        {WITH_FORCE("max(x - 1000, 0)*x'"), false},
        {"[equations]\nx'' = -w2*x\nenergy = k*x^2 + 3*x'^2\n[parameters]\nk = 1\nw2 = k/3\n" START,
         true},
        {"[equations]\nx'' = -x\nenergy = x^2 + x'^2 + sign(x)\n" START, false},
        {MASS "potential = abs(x) + x^2*sign(x - 0)\n" START, true},
        {MASS "potential = -1/abs(x)\n" START, true},
        {MASS "potential = x*sign(t - 5)\n" START, false},
        {MASS "force.x = -x\n" START, false},
        /* A bead on a turning wire keeps its Jacobi integral: the time cancels. */
        {"[lagrangian]\ncoordinates = x\nkinetic = (d(x*cos(t))^2 + d(x*sin(t))^2)/2\n" START,
         true},
        {"[lagrangian]\ncoordinates = x\nkinetic = (x'^2 + x^2)/2\nenergy = (x'^2 + x^2)/2\n" START,
         false},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        System *system = system_of(cases[i].source);
        double *values = defaults_of(system);
        CHECK(system_conserves(system, ENERGY, values) == cases[i].conserved, "wrong for\n%s",
              cases[i].source);
        free(values);
        system_free(system);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_fault_is_named_once_at_its_line),
        cmocka_unit_test(all_faults_are_reported_together),
        cmocka_unit_test(sizes_past_the_limits_are_refused),
        cmocka_unit_test(a_long_chain_of_definitions_resolves_in_any_order),
        cmocka_unit_test(pairs_are_found_in_any_order),
        cmocka_unit_test(the_jacobian_is_by_rows),
        cmocka_unit_test(defaults_follow_an_overridden_parameter),
        cmocka_unit_test(an_experiment_s_additions_survive_as_text),
        cmocka_unit_test(energy_is_called_conserved_only_if_it_is),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
