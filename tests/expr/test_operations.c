/* Walks the table of operations, so that a new function is tested as soon as it has a row. MPFR's
 * value is the truth; everything else in the row must agree with it. */
#include "support/check.h"

#include "base/memory.h"
#include "expr/constant.h"
#include "expr/functions.h"
#include "expr/multiprecision.h"
#include "expr/parse.h"
#include "expr/print.h"
#include "expr/tape.h"
#include "support/solved.h"
#include "support/trial.h"

enum { BITS = 400 };

/* NOLINTBEGIN(bugprone-macro-parentheses): `row` is being declared */
#define EACH_FUNCTION(row)                                                             \
    for (const Operation *row = op_table; (row) < op_table + operation_count; (row)++) \
        if ((row)->is_function)
/* NOLINTEND(bugprone-macro-parentheses) */

static bool evaluate(mpfr_ptr out, const char *text)
{
    Error err = {0};
    return constant_evaluate(out, text, UNIT_PLAIN, (Place){0}, &err) == OK;
}

/* The function along a line in its domain, for `time` from 0 to 1. The caller frees the text. */
static char *call_at(const Operation *row, const char *time)
{
    MPFR_DECL_INIT(value, BITS);
    char *inside = string_printf("%s(1/4)", row->name);
    const char *start = row->arity > 1 || evaluate(value, inside) ? "1/4" : "5/4";
    free(inside);
    if (row->lead % 2) /* clear of a jump */
        start = "7/4";
    if (row->arity == 1)
        return string_printf("%s(%s + (%s)/2)", row->name, start, time);
    return string_printf("%s(%s + (%s)/2, 2 - (%s)/4%s)", row->name, start, time, time,
                         row->arity == 3 ? ", 3" : "");
}

static void value_at(mpfr_ptr out, const Operation *row, const char *time)
{
    char *call = call_at(row, time);
    CHECK(evaluate(out, call), "%s has no value", call);
    free(call);
}

static void check_close(const Operation *row, const char *what, Wide found, mpfr_srcptr truth,
                        double tolerance)
{
    MPFR_DECL_INIT(error, BITS);
    wide_to_mp(error, found);
    mpfr_sub(error, error, truth, MPFR_RNDN);
    double size = fabs(mpfr_get_d(error, MPFR_RNDN)), expected = mpfr_get_d(truth, MPFR_RNDN);
    CHECK(size <= tolerance * fabs(expected), "%s, %s: off %.17g by %g", row->name, what, expected,
          size);
}

static Expr parsed(const Scope *scope, const char *text)
{
    Error err = {0};
    Expr expr;
    CHECK_OK(expr_parse(&expr, scope, (Source){.text = text}, &err), &err);
    return expr;
}

static Expr parsed_call(const Scope *scope, const Operation *row)
{
    char *call = call_at(row, "t");
    Expr expr = parsed(scope, call);
    free(call);
    return expr;
}

static void test_rows_are_complete(void **state)
{
    (void)state;
    EACH_FUNCTION(row) {
        CHECK(function_named(token_first(row->name)) == row, "%s has two rows", row->name);
        bool is_built = row->traits & OPERATION_LOGICAL || row == &op_table[OP_MOD];
        CHECK(
            row->meaning || is_built ||
                (row->c_name && (row->differential || row->rule == RULE_LEVEL) && row->cycles > 0),
            "%s lacks a field", row->name);
    }
}

static void test_only_released_functions_reserve_their_names(void **state)
{
    (void)state;
    const char *released = " sin cos tan asin acos atan atan2 sinh cosh tanh exp log sqrt abs sign "
                           "min max ";
    EACH_FUNCTION(row) {
        char *word = string_printf(" %s ", row->name);
        bool reserved = reserved_meaning(token_first(row->name)) != NULL;
        CHECK(reserved == (strstr(released, word) != NULL), "%s", row->name);
        free(word);
    }
}

static void test_doubles_agree_with_mpfr_and_derivatives_with_differences(void **state)
{
    (void)state;
    Scope scope = {.graph = graph_new(), .has_time = true};
    mpfr_ptr truth = mp_array_new(2, BITS);
    EACH_FUNCTION(row) {
        Expr roots[2] = {parsed_call(&scope, row)};
        roots[1] = expr_time_derivative(scope.graph, roots[0], NULL);
        Tape tape = tape_new(scope.graph, roots, 2);
        double *work = allocate(tape.count, sizeof *work), found[2];
        tape_evaluate(&tape, 0.25, NULL, NULL, work, found);
        value_at(truth, row, "1/4");
        check_close(row, "value", wide_of(found[0]), truth, 0x1p-51);

        value_at(truth, row, "1/4 + 2^-101");
        value_at(truth + 1, row, "1/4 - 2^-101");
        mpfr_sub(truth, truth, truth + 1, MPFR_RNDN);
        mpfr_mul_2ui(truth, truth, 100, MPFR_RNDN);
        check_close(row, "derivative", wide_of(found[1]), truth, 0x1p-50);
        free(work);
        tape_free(&tape);
    }
    mp_array_free(truth, 2);
    graph_free(scope.graph);
}

static void test_calls_print_as_typed_and_as_latex(void **state)
{
    (void)state;
    Scope scope = {.graph = graph_new(), .has_time = true};
    EACH_FUNCTION(row) {
        Expr call = parsed_call(&scope, row);
        Printed plain = expr_print(scope.graph, &call, 1, &(PrintStyle){.markup = MARKUP_TEXT});
        Printed latex = expr_print(scope.graph, &call, 1, &(PrintStyle){.markup = MARKUP_LATEX});
        CHECK(parsed(&scope, plain.texts[0]) == call, "%s prints as %s", row->name, plain.texts[0]);
        CHECK(strstr(latex.texts[0], "\\") == latex.texts[0] + (*latex.texts[0] == '{') &&
                  strstr(latex.texts[0], "\\frac{t}{2}"),
              "%s prints as %s", row->name, latex.texts[0]);
        printed_free(&plain);
        printed_free(&latex);
    }
    graph_free(scope.graph);
}

/* The derivative of such a function is refused. */
static bool jumps(const Operation *row)
{
    char *word = string_printf(" %s ", row->name);
    bool listed = strstr(" heaviside floor ceil round mod if ", word) != NULL;
    free(word);
    return listed;
}

/* A state for each function f, in the table's order: y = f^2 if `squares`, else y' = f. */
static char *system_text(bool squares)
{
    Text equations = {0}, initial = {0};
    EACH_FUNCTION(row) {
        char *call = call_at(row, "t"), *start = call_at(row, "0");
        char *end = call_at(row, "1");
        bool derives = squares && !jumps(row);
        text_printf(&equations, derives ? "y_%s' = (%s^2)'\n" : "y_%s' = %s\n", row->name, call);
        if (squares && !derives) /* it is linear along the line, so this is its integral */
            text_printf(&initial, "y_%s = %s^2 - (%s + %s)/2\n", row->name, end, start, end);
        else
            text_printf(&initial, "y_%s = %s^2*%d\n", row->name, start, squares);
        free(end);
        free(call);
        free(start);
    }
    char *text = string_printf("[equations]\n%s[initial]\n%s", equations.data, initial.data);
    text_free(&equations);
    text_free(&initial);
    return text;
}

static void check_states(const char *what, const Wide *final, bool squares, double tolerance)
{
    MPFR_DECL_INIT(truth, BITS);
    EACH_FUNCTION(row) {
        value_at(truth, row, squares ? "1" : "0");
        mpfr_pow_ui(truth, truth, squares ? 2 : 1, MPFR_RNDN);
        check_close(row, what, *final++, truth, tolerance);
    }
}

/* One step of Euler's method, of length 1, ends at the rate itself. */
static void test_kernels_have_every_function_in_every_precision_and_in_lanes(void **state)
{
    (void)state;
    char *text = system_text(false);
    for (Precision p = 0; p < PRECISION_COUNT; p++) {
        Trial *trial = trial_new(text, "euler", (Scheme){.precision = p});
        assert_int_equal(trial_run(trial, 1, 1), RUN_OK);
        check_states(precisions[p].name, trial->final, false, 2 * precisions[p].epsilon);
        trial_free(trial);
    }
    Trial *trial = trial_new(text, "euler", (Scheme){.lanes = true});
    double start[TRIAL_SYMBOLS] = {0}, final[TRIAL_SYMBOLS];
    RunStatus status;
    Problem problem = trial_problem(trial, 1, 1);
    stepper_run_members(trial->stepper, &problem, &(Members){1, start, final, .status = &status},
                        &trial->outcome);
    assert_int_equal(status, RUN_OK);
    for (size_t i = 0; i < trial->system->dim; i++)
        trial->final[i] = wide_of(final[i]);
    check_states("lanes", trial->final, false, 2 * precisions[PRECISION_DOUBLE].epsilon);
    trial_free(trial);
    free(text);
}

/* The step count matters: the check of the defect would carry wrong series there in tiny steps. */
static void test_the_taylor_method_expands_every_function(void **state)
{
    (void)state;
    char *text = system_text(true);
    Trial *trial = trial_new(text, "taylor", (Scheme){.adaptive = true});
    assert_int_equal(trial_run(trial, 1, 1e-15), RUN_OK);
    check_states("taylor", trial->final, true, 1e-13);
    assert_in_range(trial->outcome.counts.steps, 1, 20);
    trial_free(trial);
    free(text);
}

static void test_the_reference_expands_every_function(void **state)
{
    (void)state;
    char *text = system_text(true);
    Solved solved =
        solved_new(text, NULL, (ReferenceRequest){.duration = "1", .epsilon = QUAD_EPSILON});
    assert_string_equal(reference_kind(solved.reference), "taylor");
    check_states("reference", reference_final(solved.reference), true, QUAD_EPSILON);
    solved_free(&solved);
    free(text);
}

/* The expected values are the leading terms of series, or exact. x is 1e-10, and far is 1e30. */
static void test_awkward_points_keep_their_digits_in_kernels(void **state)
{
    (void)state;
    static const struct {
        const char *rate;
        double value;
    } cases[] = {
        {"expm1(x)", 1e-10 + 5e-21},
        {"log1p(x)", 1e-10 - 5e-21},
        {"asinh(-far)", -69.770699970381316},
        {"cbrt(-far)", -1e10},
        {"hypot(3*far, 4*far)", 5e30},
        {"1 + sech(far)", 1},
        {"mod(-seven, 3)", 2},
        {"mod(seven, -3)", -2},
        {"1 + mod(49 + t, seven^2)", 1},
        {"round(seven/2) + round(seven/2 - 1)", 6},
        {"if(t > 0, 1/t, 2) + (t >= 0)", 3},
        {"if(x < 0, log(-x), sqrt(x))", 1e-5},
    };
    Text equations = {0}, initial = {0};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        text_printf(&equations, "y%zu' = %s\n", i, cases[i].rate);
        text_printf(&initial, "y%zu = 0\n", i);
    }
    char *text = string_printf(
        "[parameters]\nx = 1e-10\nfar = 1e30\nseven = 7\n[equations]\n%s[initial]\n%s",
        equations.data, initial.data);
    for (Precision p = 0; p < PRECISION_COUNT; p++) {
        Trial *trial = trial_new(text, "euler", (Scheme){.precision = p});
        assert_int_equal(trial_run(trial, 1, 1), RUN_OK);
        for (size_t i = 0; i < COUNT_OF(cases); i++)
            CHECK(fabs(trial->final[i].hi / cases[i].value - 1) <=
                      2 * fmax(precisions[p].epsilon, 0x1p-52),
                  "%s is %.17g in %s", cases[i].rate, trial->final[i].hi, precisions[p].name);
        trial_free(trial);
    }
    text_free(&equations);
    text_free(&initial);
    free(text);
}

static Trial *oscillator(const char *force, const char *method)
{
    char *text = string_printf(
        "[equations]\nx'' = -%s\n[parameters]\nn = 1\n[initial]\nx = 0\nx_dot = 1\n", force);
    Trial *trial = trial_new(text, method, (Scheme){.adaptive = true});
    free(text);
    return trial;
}

/* Each motion starts where the base is 0, or passes there, unless the power is singular. */
static void test_a_parameter_as_an_exponent_acts_as_the_number_does(void **state)
{
    (void)state;
    static const struct {
        const char *before, *after;
        double exponents[6];
        size_t count;
    } forces[] = {
        {"x^", "", {0, 1, 2, 3, 7, 41}, 6}, {"x^(2*", " + 1)", {2}, 1},
        {"(x + 3)^", "", {-2, -0.5}, 2},    {"max(x - 0.5, 0)^", "", {1.5, 1.7}, 2},
        {"abs(x)^", "*sign(x)", {2.5}, 1},
    };
    for (size_t f = 0; f < COUNT_OF(forces); f++) {
        char *force = string_printf("%sn%s", forces[f].before, forces[f].after);
        Trial *swept = oscillator(force, "taylor"), *check = oscillator(force, "dop853");
        for (size_t k = 0; k < forces[f].count; k++) {
            swept->values[0] = check->values[0] = wide_of(forces[f].exponents[k]);
            CHECK(trial_run(swept, 3, 1e-13) == RUN_OK, "%s, n = %g: %s", force,
                  swept->values[0].hi, swept->outcome.note);
            assert_int_equal(trial_run(check, 3, 1e-14), RUN_OK);
            CHECK_NEAR(swept->final[0].hi, check->final[0].hi, 1e-10);
        }
        trial_free(swept);
        trial_free(check);
        free(force);
    }

    Trial *number = oscillator("x^3", "taylor"), *symbol = oscillator("x^n", "taylor");
    symbol->values[0] = wide_of(3);
    trial_run(number, 10, 1e-6);
    trial_run(symbol, 10, 1e-6);
    assert_int_equal(symbol->outcome.counts.steps, number->outcome.counts.steps);
    CHECK_NEAR(symbol->final[0].hi, number->final[0].hi, 1e-13);
    trial_free(number);
    trial_free(symbol);
}

/* The Jacobian has n x^(n - 1), and the run starts at x = 0. */
static void test_an_exponent_that_is_0_has_no_slope(void **state)
{
    (void)state;
    Trial *trial = oscillator("x^(n - 1)", "gsl-bsimp");
    assert_int_equal(trial_run(trial, 3, 1e-12), RUN_OK);
    CHECK_NEAR(trial->final[0].hi, 3 - 3 * 3 / 2.0, 1e-12);
    trial->values[0] = wide_of(2);
    assert_int_equal(trial_run(trial, 3, 1e-12), RUN_OK);
    CHECK_NEAR(trial->final[0].hi, sin(3), 1e-11);
    trial_free(trial);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_rows_are_complete),
        cmocka_unit_test(test_only_released_functions_reserve_their_names),
        cmocka_unit_test(test_doubles_agree_with_mpfr_and_derivatives_with_differences),
        cmocka_unit_test(test_calls_print_as_typed_and_as_latex),
        cmocka_unit_test(test_kernels_have_every_function_in_every_precision_and_in_lanes),
        cmocka_unit_test(test_the_taylor_method_expands_every_function),
        cmocka_unit_test(test_the_reference_expands_every_function),
        cmocka_unit_test(test_awkward_points_keep_their_digits_in_kernels),
        cmocka_unit_test(test_a_parameter_as_an_exponent_acts_as_the_number_does),
        cmocka_unit_test(test_an_exponent_that_is_0_has_no_slope),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
