#include "support/check.h"

#include "base/memory.h"
#include "base/text.h"
#include "expr/constant.h"
#include "expr/multiprecision.h"
#include "expr/parse.h"

static const Place PLACE = {"study.ini", 7};

static double value_of(const char *text)
{
    Error err = {0};
    Wide value;
    CHECK_OK(constant_wide(&value, text, UNIT_ANY, PLACE, &err), &err);
    return value.hi;
}

static void check_refused(const char *text, UnitKind unit_kind, const char *cause)
{
    Error err = {0};
    Wide value;
    CHECK(constant_wide(&value, text, unit_kind, PLACE, &err) == BAD_INPUT, "%.60s was accepted",
          text);
    assert_true(starts_with(err.message, "study.ini:7: "));
    CHECK_CONTAINS(err.message, cause);
}

static void operators_bind_as_in_mathematics(void **state)
{
    (void)state;
    static const struct {
        const char *text;
        double value;
    } cases[] = {
        {"1 + 2*3", 7},
        {"8 - 3 - 2", 3},
        {"8/4/2", 1},
        {"-3^2", -9},
        {"(-3)^2", 9},
        {"2^3^2", 512},
        {"2**-1", 0.5},
        {"2*-3", -6},
        {"- -+4", 4},
        {"4^1.5", 8},
        {"4^-0.5", 0.5},
        {"abs(-2)", 2},
        {"sign(0)", 0},
        {"sign(-pi)", -1},
        {"min(3, 1, 2)", 1},
        {"max(3, pi) - pi", 0},
        {"atan2(1, -1)/pi", 0.75},
        {"1 + 2 < 2*2", 1},
        {"(2 < 2) + 2*(2 <= 2) + 4*(2 > 2) + 8*(2 ≥ 2)", 10},
        {"1 < 5 < 3", 0},
        {"3 > 2 > 1", 1},
        {"1 or 1 and 0", 1},
        {"not 1 and 0", 0},
        {"not 3 < 2", 1},
        {"not not 7", 1},
        {"0 or 7", 1},
        {"np.sqrt(4) + math.cos(numpy.pi)", 1},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        CHECK(value_of(cases[i].text) == cases[i].value, "%s is %g", cases[i].text,
              value_of(cases[i].text));
}

static void each_function_is_the_one_in_libm(void **state)
{
    (void)state;
    static const struct {
        const char *name;
        double (*function)(double);
    } cases[] = {{"sin", sin},   {"cos", cos},   {"tan", tan},   {"asin", asin},
                 {"acos", acos}, {"atan", atan}, {"sinh", sinh}, {"cosh", cosh},
                 {"tanh", tanh}, {"exp", exp},   {"log", log},   {"sqrt", sqrt}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        char *text = string_printf("%s(0.375)", cases[i].name);
        CHECK_NEAR(value_of(text), cases[i].function(0.375), 5e-16);
        free(text);
    }
}

static void pasted_text_means_what_typed_text_does(void **state)
{
    (void)state;
    static const char *const pairs[][2] = {
        {"−2", "-2"},
        {"2 × π", "2*pi"},
        {"3²", "9"},
        {"10⁻³", "0.001"},
        {"1\u00A0+\u202F2", "3"},
        {".5", "0.5"},
        {"5.", "5"},
        {"1E-3", "0.001"},
        {"1e−3", "0.001"},
        {"90 deg", "pi/2"},
        {"90°", "pi/2"},
        {"-45deg", "-pi/4"},
        {"5 ms", "0.005"},
        {"1/60 s", "1/60"},
        {"pi/2 rad", "pi/2"},
        {"(1/2) ms", "0.0005"},
        {"6 ÷ 2·3", "9"},
    };
    for (size_t i = 0; i < COUNT_OF(pairs); i++)
        CHECK(value_of(pairs[i][0]) == value_of(pairs[i][1]), "%s is not %s", pairs[i][0],
              pairs[i][1]);
}

static void decimals_and_pi_are_right_beyond_double(void **state)
{
    (void)state;
    Error err = {0};
    mpfr_ptr numbers = mp_array_new(2, 300);
    CHECK_OK(constant_evaluate(numbers, "0.1", UNIT_PLAIN, PLACE, &err), &err);
    mpfr_set_str(numbers + 1, "0.1", 10, MPFR_RNDN);
    assert_true(mpfr_equal_p(numbers, numbers + 1));
    CHECK_OK(constant_evaluate(numbers, "180 deg", UNIT_ANGLE, PLACE, &err), &err);
    mpfr_const_pi(numbers + 1, MPFR_RNDN);
    assert_true(mpfr_equal_p(numbers, numbers + 1));
    mp_array_free(numbers, 2);
    assert_true(value_of("0.1 + 0.2 - 0.3") == 0);
}

static void faults_are_refused_with_their_cause(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"1,05", "write 1.05"},
        {"2pi", "write 2*pi"},
        {"2(3)", "operator is missing"},
        {"1 000", "two numbers"},
        {"1.2.3", "two numbers"},
        {"105 cm", "unit 'cm'"},
        {"1/2 ms", "use brackets"},
        {"(1 + 2", "never closed"},
        {"1 + 2)", "unexpected ')'"},
        {"1 +", "ends too soon"},
        {"", "no value"},
        {"5 % 2", "write mod(a, b)"},
        {"1 && 0", "write 'and'"},
        {"1 || 0", "write 'or'"},
        {"1 > 0 ? 1 : 2", "write if(c, a, b)"},
        {"1 if 1 > 0 else 2", "write if(c, a, b)"},
        {"if(1 = 1, 2, 3)", "compare with <"},
        {"√2", "unexpected '√'"},
        {"sin", "write sin(...)"},
        {"sin(1, 2)", "takes 1 argument"},
        {"atan2(1)", "takes 2 arguments"},
        {"sine(1)", "write sin(x)"},
        {"PI", "did you mean 'pi'"},
        {"2*t", "must be a constant"},
        {"inf", "must be finite"},
        {"1/0", "not a finite"},
        {"sqrt(-1)", "not a finite"},
        {"1e400", "not a finite"},
        {"1e999999999", "out of range"},
        {"1e-99999999999999999999", "out of range"},
        {"9^9^9", "not a finite"},
        {"sin(2^999999999)", "not a finite"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        check_refused(cases[i][0], UNIT_ANY, cases[i][1]);
    check_refused("5 ms", UNIT_ANGLE, "unit 'ms'");
    check_refused("90°", UNIT_TIME, "s or ms");
    check_refused("1 s", UNIT_PLAIN, "plain number");
}

static void no_hint_offers_a_function_that_means_something_else(void **state)
{
    (void)state;
    static const char *const others[] = {"gamma", "sinc", "exp2", "coth", "csch", "erfc", "erfi",
                                         "acot",  "asec", "logb", "expi", "fmod", "sqr",  "cis"};
    for (size_t i = 0; i < COUNT_OF(others); i++) {
        Error err = {0};
        Wide value;
        char *text = string_printf("%s(1)", others[i]);
        if (constant_wide(&value, text, UNIT_ANY, PLACE, &err) != OK)
            CHECK(!strstr(err.message, "did you mean"), "%s", err.message);
        free(text);
    }
    check_refused("coth(1)", UNIT_ANY, "write 1/tanh(x)");
    check_refused("Sin(1)", UNIT_ANY, "did you mean 'sin'");
    check_refused("sqtr(1)", UNIT_ANY, "did you mean 'sqrt'");
    check_refused("phi", UNIT_ANY, "'phi'; expected a number");
}

static void the_caret_is_under_the_fault(void **state)
{
    (void)state;
    Error err = {0};
    Scope scope = {.graph = graph_new(), .has_time = true};
    scope_bind(&scope, (Binding){"θ", .expr = expr_leaf(scope.graph, OP_STATE, 0)});
    Expr expr;
    assert_int_equal(expr_parse(&expr, &scope, (Source){"θ'", "θ + 2θ", PLACE}, &err), BAD_INPUT);
    assert_string_equal(err.message, "study.ini:7: an operator is missing; to multiply, write 2*θ\n"
                                     "    θ' = θ + 2θ\n"
                                     "              ^");
    error_clear(&err);
    assert_int_equal(expr_parse(&expr, &scope, (Source){"y", "a + b*a", PLACE}, &err), BAD_INPUT);
    assert_int_equal(err.count, 2);
    graph_free(scope.graph);
    scope_free(&scope);
}

static char *repeated(const char *before, int count, const char *middle, const char *after)
{
    Text text = {0};
    for (int i = 0; i < count; i++)
        text_add(&text, before);
    text_add(&text, middle);
    for (int i = 0; i < count; i++)
        text_add(&text, after);
    return text_take(&text);
}

static void limits_are_as_stated(void **state)
{
    (void)state;
    char *texts[] = {
        repeated("(", NESTING_LIMIT, "1", ")"),
        repeated("pi + ", 100000, "0", ""),
        repeated("(", NESTING_LIMIT + 1, "1", ")"),
        repeated("sin(", 100000, "1", ")"),
        repeated("1^", 100000, "1", ""),
        repeated("1+", EXPRESSION_BYTE_LIMIT, "1", ""),
    };
    assert_true(value_of(texts[0]) == 1);
    CHECK_NEAR(value_of(texts[1]), 100000 * M_PI, 1e-10);
    for (size_t i = 2; i < 5; i++)
        check_refused(texts[i], UNIT_ANY, "nested more than 200");
    check_refused(texts[5], UNIT_ANY, "longer than");
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        free(texts[i]);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(operators_bind_as_in_mathematics),
        cmocka_unit_test(each_function_is_the_one_in_libm),
        cmocka_unit_test(pasted_text_means_what_typed_text_does),
        cmocka_unit_test(decimals_and_pi_are_right_beyond_double),
        cmocka_unit_test(faults_are_refused_with_their_cause),
        cmocka_unit_test(no_hint_offers_a_function_that_means_something_else),
        cmocka_unit_test(the_caret_is_under_the_fault),
        cmocka_unit_test(limits_are_as_stated),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
