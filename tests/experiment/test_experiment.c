#include "support/check.h"

#include <strings.h>

#include "base/files.h"
#include "base/memory.h"
#include "experiment/experiment.h"
#include "experiment/names.h"

/* Lines 1 to 3. */
#define SIMPLE "[experiment]\nsystem = simple\nduration = 1\n"
/* Lines 1 to 6. */
#define RK4_SWEEP SIMPLE "[sweep s]\nmethods = rk4\ndt = 0.1\n"
#define OSCILLATOR "[equations]\nx'' = -k*x\n[parameters]\nk = 1\n[initial]\nx = 1\nx_dot = 0\n"

/* `settings` ends with NULL, or is NULL. */
static Status parse(Experiment **out, const char *text, const char *const *settings, Error *err)
{
    ExperimentEdits edits = {.settings = settings};
    while (settings && settings[edits.setting_count])
        edits.setting_count++;
    return experiment_parse(out, "a.ini", text, &edits, err);
}

static Experiment *parsed(const char *text, const char *const *settings)
{
    Error err = {0};
    Experiment *experiment;
    CHECK_OK(parse(&experiment, text, settings, &err), &err);
    return experiment;
}

static void check_refused(const char *text, const char *setting, const char *message)
{
    Error err = {0};
    Experiment *experiment;
    const char *settings[] = {setting, NULL};
    CHECK(parse(&experiment, text, settings, &err) == BAD_INPUT, "accepted:\n%s", text);
    CHECK_CONTAINS(err.message, message);
    CHECK(err.count == 1, "one fault gave several messages:\n%s", err.message);
    assert_null(experiment);
}

static double value_in_run(const Experiment *experiment, size_t run, const char *symbol)
{
    const Case *start = &experiment->cases[experiment->runs[run].case_index];
    return start->values[system_find_symbol(experiment->system, symbol)].hi;
}

static void a_sweep_is_the_product_of_its_lists(void **state)
{
    (void)state;
    Experiment *experiment = parsed(SIMPLE "[sweep hand written]\nmethods = Euler_Cromer, rk4\n"
                                           "dt = 0.1, 5 ms\nl = 0.5, 1.05\n"
                                           "precision = double, Long Double\nfigures = each\n",
                                    NULL);
    assert_int_equal(experiment->run_count, 16);
    assert_int_equal(experiment->case_count, 2); /* l = 1.05 is the default */
    assert_true(experiment->sweeps[0].figure_each);
    assert_string_equal(experiment->runs[0].name, "hand-written_euler-cromer_dt0.1_l0.5");
    assert_string_equal(experiment->runs[15].name, "hand-written_rk4_dt0.005_long-double_l1.05");
    assert_true(value_in_run(experiment, 0, "l") == 0.5);
    assert_int_equal(experiment->runs[15].case_index, 0);
    assert_true(experiment->runs[15].dt.hi == 0.005 && experiment->runs[15].dt.mid != 0);
    assert_true(experiment->cases[1].conservative);
    experiment_free(experiment);
}

static void each_method_takes_the_settings_that_it_supports(void **state)
{
    (void)state;
    Experiment *experiment = parsed(SIMPLE "[sweep a]\nmethods = rk4, gsl-msadams, gsl-rkf45\n"
                                           "dt = 0.1\ntolerance = 1e-6\n"
                                           "[sweep b]\nmethods = rk4\ntolerance = 1e-6\n"
                                           "abs_tolerance = 1e-9\n",
                                    NULL);
    static const char *const names[] = {"a_rk4_dt0.1", "a_gsl-msadams_tol1e-06",
                                        "a_gsl-rkf45_dt0.1", "a_gsl-rkf45_tol1e-06",
                                        "b_rk4_tol1e-06_abs1e-09"};
    assert_int_equal(experiment->run_count, COUNT_OF(names));
    for (size_t i = 0; i < COUNT_OF(names); i++)
        assert_string_equal(experiment->runs[i].name, names[i]);
    assert_true(experiment->runs[1].abs_tolerance == 1e-6);
    assert_true(experiment->runs[4].abs_tolerance == 1e-9);
    Text note = {0};
    assert_false(scheme_applies(&experiment->runs[4].scheme, experiment->system, true, &note));
    CHECK_CONTAINS(text_get(&note), "dt");
    text_free(&note);
    experiment_free(experiment);
}

static void ranges_land_exactly_on_round_numbers(void **state)
{
    (void)state;
    Experiment *experiment = parsed(SIMPLE "[sweep s]\nmethods = rk4\n"
                                           "dt = 0.01, geomspace(1e-1, 1e-4, 7)\n"
                                           "omega = LinSpace(-0.1, 0.2, 4)\n",
                                    NULL);
    assert_int_equal(experiment->run_count, 7 * 4); /* 0.01 is listed twice, and runs once */
    Experiment *typed = parsed(SIMPLE "[sweep s]\nmethods = rk4\ndt = 0.001\n", NULL);
    assert_memory_equal(&experiment->runs[4].dt, &typed->runs[0].dt, sizeof(Wide));
    CHECK_NEAR(experiment->runs[2].dt.hi, pow(10, -1.5), 1e-17);
    static const double omegas[] = {-0.1, 0, 0.1, 0.2};
    assert_memory_equal(experiment->sweeps[0].axes[0].values, omegas, sizeof omegas);
    experiment_free(typed);
    experiment_free(experiment);
}

static void a_comma_that_may_be_decimal_is_refused_and_a_list_is_not(void **state)
{
    (void)state;
    static const char *const ambiguous[] = {"1,2",      "1,05",      "0.5, 1,5", "1,5e-3",
                                            "1,5, 2,5", "0,01,0,02", "1,000",    "1,250.5"};
    for (size_t i = 0; i < COUNT_OF(ambiguous); i++) {
        char *text = string_printf(RK4_SWEEP "m = %s\n", ambiguous[i]);
        check_refused(text, NULL, "is ambiguous: a decimal comma");
        free(text);
    }
    static const char *const lists[] = {"1, 2, 3",         "1,2,3",           "0.5,1,2",
                                        "1e-1,1e-2,1e-3",  "1e−1,2, 3",       "1,2.5, 3,",
                                        "linspace(1,3,3)", "atan2(1,2), 2, 3"};
    for (size_t i = 0; i < COUNT_OF(lists); i++) {
        char *text = string_printf(RK4_SWEEP "m = %s\n", lists[i]);
        Experiment *experiment = parsed(text, NULL);
        assert_int_equal(experiment->run_count, 3);
        experiment_free(experiment);
        free(text);
    }
}

static void a_fault_gives_its_line_and_cause_once(void **state)
{
    (void)state;
    static const char *const faults[][2] = {
        {SIMPLE "durtaion = 2", "a.ini:4: unknown key 'durtaion'; did you mean 'duration'?"},
        {SIMPLE "dt = 2", "a.ini:4: unknown key 'dt'; it belongs under [sweep NAME]"},
        {SIMPLE "DURATION = 2", "a.ini:4: duplicate key 'DURATION'"},
        {SIMPLE "samples = 2.5", "a.ini:4: samples must be a whole number"},
        {SIMPLE "time_limit = -1", "a.ini:4: time_limit must be positive"},
        {SIMPLE "math = fast", "a.ini:4: unknown math 'fast'"},
        {SIMPLE "[swep a]", "a.ini:4: unknown section 'swep'; did you mean 'sweep'?"},
        {SIMPLE "[equations]\nx' = 1", "a.ini:4: [equations] defines a system"},
        {SIMPLE "[sweep]\ndt = 1", "a.ini:4: this sweep has no methods"},
        {SIMPLE "[sweep]\nmethods = rk4", "a.ini:4: this sweep has neither dt nor tolerance"},
        {SIMPLE "[sweep]\nmethod = rk4\ndt = 1", "a.ini:5: unknown key 'method'; did you mean"},
        {SIMPLE "[sweep]\nmethods = eular\ndt = 1", "a.ini:5: unknown method 'eular'; did you"},
        {SIMPLE "[sweep]\nmethods = rk4\ndt = 0.1, 0", "a.ini:6: dt must be positive, got 0"},
        {SIMPLE "[sweep]\nmethods = rk4\ndt = 0,01", "a.ini:6: '0,01' in 'dt' is ambiguous"},
        {SIMPLE "[sweep]\nmethods = rk4\ndt = 1/0", "a.ini:6: "},
        {RK4_SWEEP "tolerance = -1e-3", "a.ini:7: tolerance must be positive"},
        {RK4_SWEEP "abs_tolerance = 1e-3", "a.ini:7: abs_tolerance needs a relative tolerance"},
        {RK4_SWEEP "DT = 1", "a.ini:7: duplicate key 'DT', first set as 'dt' on line 6"},
        {RK4_SWEEP "l = 1\nparam.L = 2", "a.ini:8: duplicate key 'param.L'"},
        {RK4_SWEEP "thetta = 1", "a.ini:7: unknown key 'thetta'; did you mean 'theta'?"},
        {RK4_SWEEP "precision = half", "write double, float, long-double or quad"},
        {RK4_SWEEP "l = 1, 0\nm = linspace(1, 2, 50)", "a.ini:7: l must be positive"},
        {RK4_SWEEP "l = geomspace(0, 1, 3)", "a.ini:7: geomspace cannot reach or cross zero"},
        {RK4_SWEEP "l = linspace(0,5, 1,5, 3)", "a.ini:7: linspace takes 3 arguments, got 5"},
        {RK4_SWEEP "l = logspace(0, 1, 3)", "a.ini:7: 'logspace(0, 1, 3)' is not a range"},
        {RK4_SWEEP "[ensemble S]\nmethods = rk4\ndt = 1", "a.ini:7: the name 'S' is already used"},
        {SIMPLE "[ensemble]\nmethods = rk4\ndt = 1\nl = 2, 0, 1", "a.ini:7: l must be positive"},
        {SIMPLE "[ensemble]\nmethods = rk4\ndt = 1\nl = 5 ms", "a.ini:7: "},
        {"[experiment]\nsystem = simpel",
         "a.ini:2: unknown system 'simpel'; did you mean 'simple'"},
        {"[experiment]\nsystem = gone.ini", "a.ini:2: unknown system 'gone.ini'; there is no such"},
        {"[experiment]\nsystem = simple\nduration = 0", "a.ini:3: duration must be positive"},
        {"[experiment]\nsystem = simple\n[sweep]\nmethods = rk4\ndt = 1", "duration is missing"},
        {"", "a.ini:1: no system is given"},
    };
    for (size_t i = 0; i < COUNT_OF(faults); i++)
        check_refused(faults[i][0], NULL, faults[i][1]);
}

static void sizes_past_a_limit_are_refused(void **state)
{
    (void)state;
    static const char *const faults[][2] = {
        {SIMPLE "samples = 1e9", "limit of 10000000"},
        {SIMPLE "[sweep]\nmethods = rk4\ndt = 1e-14", "a.ini:6: dt = 1e-14 takes 1e+14 steps"},
        {RK4_SWEEP "l = linspace(1, 2, 1e18)", "limit of 20000000"},
        {RK4_SWEEP "l = linspace(1, 2, 1e7)\nm = linspace(1, 2, 1e7)\ng = linspace(1, 2, 1e7)",
         "a.ini:4: this makes 1e+21 runs, over the limit of 200000"},
        {SIMPLE "[ensemble]\nmethods = rk4\ndt = 1\nl = linspace(1, 2, 1e7)\nm = 1, 2, 3",
         "a.ini:4: this makes 30000000 members, over the limit of 20000000"},
    };
    for (size_t i = 0; i < COUNT_OF(faults); i++)
        check_refused(faults[i][0], NULL, faults[i][1]);
}

static void all_faults_come_in_one_go(void **state)
{
    (void)state;
    const char *text =
        "[experiment]\nsystem = simple\nduration = 0\nstray\n[parameters]\nl = 1,05\n"
        "[sweep]\nmethods = rk5\ndt = 0\nm = 0\nthetta = 1\n[oops]\n";
    Error err = {0};
    Experiment *experiment;
    assert_int_equal(parse(&experiment, text, NULL, &err), BAD_INPUT);
    static const char *const places[] = {":3:", ":4:", ":6:", ":8:", ":9:", ":10:", ":11:", ":12:"};
    for (size_t i = 0; i < COUNT_OF(places); i++)
        CHECK_CONTAINS(err.message, places[i]);
}

static void an_angle_that_looks_like_degrees_gets_a_warning(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"[initial]\ntheta = 90", "a.ini:8: warning: theta = 90 is more than a full turn"},
        {"theta = linspace(1, 179, 5)", "a.ini:7: warning: theta = 179"},
        {"[initial]\ntheta = 720 deg\nomega = 90", ""},
        {"theta = 3, 4*pi, 400°", ""},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        char *text = string_printf(RK4_SWEEP "%s\n", cases[i][0]);
        Experiment *experiment = parsed(text, NULL);
        CHECK_CONTAINS(experiment->warnings, cases[i][1]);
        assert_int_equal(!*experiment->warnings, !*cases[i][1]);
        experiment_free(experiment);
        free(text);
    }
}

static void set_reaches_every_section(void **state)
{
    (void)state;
    const char *text = "[experiment]\nsystem = simple\nDuration = 1\n[initial]\nTHETA = 1\n"
                       "[sweep v1.5 by hand]\nmethods = rk4\nDT = 0.1\nparam.m = 1\n";
    const char *settings[] = {
        "experiment.duration=2",
        "Experiment.title = a; b # c,",
        "parameters.l=3",
        "initial.theta=90 deg",
        "v1.5 by hand.dt=0.5, 0.25,",
        "sweep.m=7",
        "sweep new.methods=euler",
        "new.dt=1",
        "compare rest.energy=-m*g*l",
        "equations.omega'=-theta",
        NULL,
    };
    Experiment *experiment = parsed(text, settings);
    assert_true(experiment->cases[0].duration.hi == 2);
    assert_string_equal(experiment->title, "a; b # c,");
    assert_int_equal(experiment->run_count, 3);
    assert_true(value_in_run(experiment, 0, "l") == 3 && value_in_run(experiment, 0, "m") == 7);
    assert_true(value_in_run(experiment, 0, "theta") == M_PI / 2);
    assert_string_equal(experiment->runs[2].name, "new_euler_dt1");
    assert_int_equal(experiment->system->comparison_count, 1);
    assert_false(experiment->system->built_in); /* its exact solution no longer holds */

    Experiment *again = parsed(experiment->text, NULL);
    assert_string_equal(again->title, experiment->title);
    assert_string_equal(again->system->text, experiment->system->text);
    assert_int_equal(again->run_count, 3);
    experiment_free(again);
    experiment_free(experiment);
}

static void set_tells_apart_symbols_that_differ_by_case(void **state)
{
    (void)state;
    const char *text = "[experiment]\nsystem = driven\nduration = 1\n"
                       "[sweep s]\nmethods = rk4\ndt = 0.1\nomega = 1\n";
    Experiment *experiment = parsed(text, (const char *[]){"s.Omega=5", NULL});
    assert_true(value_in_run(experiment, 0, "omega") == 1);
    assert_true(value_in_run(experiment, 0, "Omega") == 5);
    experiment_free(experiment);
}

static void a_mistyped_set_is_refused(void **state)
{
    (void)state;
    check_refused(RK4_SWEEP, "duration=3", "--set duration: expected section.key=value");
    check_refused(RK4_SWEEP, "parameter.l=3", "did you mean 'parameters'?");
    check_refused(RK4_SWEEP, "other.dt=3", "or a sweep's name: s");
    check_refused(RK4_SWEEP, "s.dt=0", "--set s.dt: dt must be positive");
    check_refused(RK4_SWEEP, "parameters.len=1", "--set parameters.len: ");
    check_refused(OSCILLATOR, "parameters.kk=2", "unknown parameter 'kk'; did you mean 'k'?");
}

static void the_text_of_an_experiment_needs_no_other_file(void **state)
{
    (void)state;
    Error err = {0};
    char *system = scratch_path("my system.ini"), *path = scratch_path("study.ini");
    const char *text = "[experiment]\nsystem = my system.ini\nduration = 1\n[parameters]\nk = 4\n"
                       "[sweep]\nmethods = rk4\ndt = 0.1\n";
    CHECK_OK(file_write(system, OSCILLATOR, strlen(OSCILLATOR), &err), &err);
    CHECK_OK(file_write(path, text, strlen(text), &err), &err);
    Experiment *experiment;
    CHECK_OK(experiment_load(&experiment, path, NULL, &err), &err);
    Experiment *again = parsed(experiment->text, NULL);
    assert_true(value_in_run(again, 0, "k") == 4);
    assert_string_equal(again->system->text, experiment->system->text);
    experiment_free(again);
    experiment_free(experiment);
    free(path);
    free(system);
}

static void the_fingerprint_follows_values_and_not_layout(void **state)
{
    (void)state;
    Experiment *plain = parsed(RK4_SWEEP, NULL), *commented = parsed("; hi\n" RK4_SWEEP "\n", NULL);
    Experiment *changed = parsed(RK4_SWEEP, (const char *[]){"parameters.l=2", NULL});
    assert_string_equal(plain->fingerprint, commented->fingerprint);
    assert_string_not_equal(plain->fingerprint, changed->fingerprint);
    experiment_free(plain);
    experiment_free(commented);
    experiment_free(changed);
}

static void a_stepper_joins_fixed_step_sweeps_unless_one_names_it(void **state)
{
    (void)state;
    Error err = {0};
    char *path = scratch_path("mine.c");
    CHECK_OK(file_write(path, "", 0, &err), &err);
    const char *text = RK4_SWEEP "[sweep t]\nmethods = gsl-rkck\ntolerance = 1e-3\n"
                                 "[sweep u]\nmethods = euler\ndt = 1\n";
    ExperimentEdits edits = {.settings = (const char *[]){"u.methods=Mine"},
                             .stepper_files = (const char *[]){path},
                             .stepper_file_count = 1};
    Experiment *joined, *named;
    CHECK_OK(experiment_parse(&joined, "a.ini", text, &edits, &err), &err);
    assert_int_equal(joined->run_count, 5);
    assert_string_equal(joined->runs[1].name, "s_mine_dt0.1");
    edits.setting_count = 1;
    CHECK_OK(experiment_parse(&named, "a.ini", text, &edits, &err), &err);
    assert_int_equal(named->run_count, 3);
    assert_string_equal(named->runs[2].name, "u_mine_dt1");
    experiment_free(joined);
    experiment_free(named);
    free(path);
}

static void names_are_safe_and_unique_even_ignoring_case(void **state)
{
    (void)state;
    Text text = {0};
    text_add(&text, SIMPLE);
    static const char *const sweeps[] = {"../../up", "up",  "-UP", "ä",   "ö",
                                         "a/b",      "a b", "..",  "`$x`"};
    for (size_t i = 0; i < COUNT_OF(sweeps); i++)
        text_printf(&text, "[sweep %s]\nmethods = rk4\ndt = 0.1, 0.10000001\n", sweeps[i]);
    text_printf(&text, "[sweep %0500d]\nmethods = rk4\ndt = 0.1, 0.2\n", 1);
    Experiment *experiment = parsed(text_get(&text), NULL);
    for (size_t i = 0; i < experiment->run_count; i++) {
        const char *name = experiment->runs[i].name;
        CHECK(!name[strspn(name, "abcdefghijklmnopqrstuvwxyzUP0123456789._-")], "%s", name);
        CHECK(strlen(name) <= NAME_LIMIT && !strchr("._-", name[0]), "%s", name);
        for (size_t j = 0; j < i; j++)
            CHECK(strcasecmp(name, experiment->runs[j].name) != 0, "%s is used twice", name);
    }
    experiment_free(experiment);
    text_free(&text);

    static const char *const paths[] = {"...ini", "a/..ini", "..", "a/"};
    for (size_t i = 0; i < COUNT_OF(paths); i++) {
        char *name = experiment_name_of(paths[i]);
        assert_string_equal(name, "experiment");
        free(name);
    }
}

static void a_symbol_named_like_a_key_is_swept_with_a_prefix(void **state)
{
    (void)state;
    Experiment *experiment = parsed("[experiment]\nduration = 1\n[equations]\nx' = dt*steps*k\n"
                                    "[parameters]\ndt = 1\nsteps = 1\nk = 1\n[initial]\nx = 0\n"
                                    "[sweep]\nmethods = rk4\ndt = 0.1\nparam.dt = 3\n",
                                    NULL);
    assert_true(experiment->runs[0].dt.hi == 0.1 && value_in_run(experiment, 0, "dt") == 3);
    static const char *const columns[] = {"param.dt", "param.steps", "k"};
    for (size_t i = 0; i < COUNT_OF(columns); i++) {
        char *column = symbol_column(&experiment->system->symbols[i]);
        assert_string_equal(column, columns[i]);
        free(column);
    }
    experiment_free(experiment);
}

static void an_ensemble_is_conservative_only_if_its_whole_grid_is(void **state)
{
    (void)state;
    Experiment *experiment = parsed("[experiment]\nsystem = damped\nduration = 1\n"
                                    "[ensemble free]\nmethods = rk4\ndt = 0.1\nb = 0\nl = 1, 2\n"
                                    "[ensemble mixed]\nmethods = rk4\ndt = 0.1\nb = 0, 0.1, 0\n",
                                    NULL);
    assert_int_equal(experiment->run_count, 2);
    assert_true(experiment->runs[0].scheme.lanes);
    assert_true(experiment->cases[experiment->runs[0].case_index].conservative);
    assert_false(experiment->cases[experiment->runs[1].case_index].conservative);
    experiment_free(experiment);
}

static void every_section_of_a_system_is_suggested_when_mistyped(void **state)
{
    (void)state;
    for (size_t i = 0; system_section(i).kind; i++) {
        const char *kind = system_section(i).kind;
        char *text = string_printf(RK4_SWEEP "[%sx]\n", kind);
        char *setting = string_printf("%sx.a=1", kind);
        char *suggestion = string_printf("did you mean '%s'?", kind);
        check_refused(text, NULL, suggestion);
        check_refused(RK4_SWEEP, setting, suggestion);
        free(suggestion);
        free(setting);
        free(text);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_sweep_is_the_product_of_its_lists),
        cmocka_unit_test(each_method_takes_the_settings_that_it_supports),
        cmocka_unit_test(ranges_land_exactly_on_round_numbers),
        cmocka_unit_test(a_comma_that_may_be_decimal_is_refused_and_a_list_is_not),
        cmocka_unit_test(a_fault_gives_its_line_and_cause_once),
        cmocka_unit_test(sizes_past_a_limit_are_refused),
        cmocka_unit_test(all_faults_come_in_one_go),
        cmocka_unit_test(an_angle_that_looks_like_degrees_gets_a_warning),
        cmocka_unit_test(set_reaches_every_section),
        cmocka_unit_test(set_tells_apart_symbols_that_differ_by_case),
        cmocka_unit_test(a_mistyped_set_is_refused),
        cmocka_unit_test(every_section_of_a_system_is_suggested_when_mistyped),
        cmocka_unit_test(the_text_of_an_experiment_needs_no_other_file),
        cmocka_unit_test(the_fingerprint_follows_values_and_not_layout),
        cmocka_unit_test(a_stepper_joins_fixed_step_sweeps_unless_one_names_it),
        cmocka_unit_test(names_are_safe_and_unique_even_ignoring_case),
        cmocka_unit_test(a_symbol_named_like_a_key_is_swept_with_a_prefix),
        cmocka_unit_test(an_ensemble_is_conservative_only_if_its_whole_grid_is),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
