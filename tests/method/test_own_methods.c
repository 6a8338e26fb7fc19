#include "support/check.h"

#include "base/files.h"
#include "base/memory.h"
#include "method/method.h"

#define RK4_ROWS "a2 = 1/2\na3 = 0, 1/2\na4 = 0, 0, 1\n"
#define RK4 RK4_ROWS "b = 1/6, 1/3, 1/3, 1/6\n"
#define BOGACKI_SHAMPINE "a2 = 1/2\na3 = 0, 3/4\na4 = 2/9, 1/3, 4/9\nb = 2/9, 1/3, 4/9, 0\n"
#define TRIPLE_JUMP "weights = 1/(2 - 2^(1/3)), 1 - 2/(2 - 2^(1/3)), 1/(2 - 2^(1/3))\n"

enum {
    COMPOSITION = METHOD_FIXED_STEP | METHOD_SYMPLECTIC | METHOD_NEEDS_PARTITION,
    SPLITTING = COMPOSITION | METHOD_NEEDS_SEPARABLE,
};

static Status from_section(Method **out, const char *name, const char *body, Error *err)
{
    char *text = string_printf("[method %s]\n%s", name, body);
    Config *config = NULL;
    CHECK_OK(config_parse(&config, "own.ini", text, strlen(text), err), err);
    Status status = method_from_section(out, &config->sections[0], err);
    config_free(config);
    free(text);
    return status;
}

static void sections_get_the_order_and_traits_of_their_coefficients(void **state)
{
    (void)state;
    static const struct {
        const char *body;
        int order, estimate_order, digits;
        unsigned traits;
    } cases[] = {
        {"b = 1\n", 1, 0, 0, METHOD_FIXED_STEP},
        {RK4, 4, 0, 0, METHOD_FIXED_STEP},
        {RK4 "Order = 3\nC = 0, .5, .5, 1\n", 4, 0, 0, METHOD_FIXED_STEP},
        {"a1 = 0, 0\na2 = 2/3, 0\nb = 1/4, 3/4\n", 2, 0, 0, METHOD_FIXED_STEP},
        {RK4_ROWS "b = 0.1666667, 0.3333333, 0.3333333, 0.1666667\n", 4, 0, 7, METHOD_FIXED_STEP},
        {RK4_ROWS "b = 0.17, 0.33, 0.33, 0.17\n", 2, 0, 0, METHOD_FIXED_STEP},
        {BOGACKI_SHAMPINE "bhat = 7/24, 1/4, 1/3, 1/8\n", 3, 2, 0,
         METHOD_FIXED_STEP | METHOD_ADAPTIVE},
        {"drift = 1\nkick = 1\n", 1, 0, 0, SPLITTING},
        {"drift = 1\nkick = 1/2, 1/2\n", 2, 0, 0, SPLITTING | METHOD_SYMMETRIC},
        {"drift = 1/2, 1/2\nkick = 1\n", 2, 0, 0, SPLITTING | METHOD_SYMMETRIC},
        {"drift = 7/24, 3/4, -1/24\nkick = 2/3, -2/3, 1\n", 3, 0, 0, SPLITTING}, /* Ruth (1983) */
        {"weights = 1/3, 2/3\n", 2, 0, 0, COMPOSITION},
        {TRIPLE_JUMP, 4, 0, 0, COMPOSITION | METHOD_SYMMETRIC},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Error err = {0};
        Method *method = NULL;
        CHECK_OK(from_section(&method, "Mine", cases[i].body, &err), &err);
        assert_string_equal(method->name, "Mine");
        CHECK(method->order == cases[i].order && method->digits == cases[i].digits &&
                  method->estimate_order == cases[i].estimate_order &&
                  method->traits == cases[i].traits,
              "%sgave order %d(%d), %d digits, traits %x", cases[i].body, method->order,
              method->estimate_order, method->digits, method->traits);
        method_free(method);
    }
}

static void an_embedded_row_becomes_an_error_estimate(void **state)
{
    (void)state;
    Error err = {0};
    Method *method = NULL;
    CHECK_OK(from_section(&method, "bs3", BOGACKI_SHAMPINE "bhat = 7/24, 1/4, 1/3, 1/8\n", &err),
             &err);
    Coefficients own = coefficients_new(method);
    method_free(method);
    CHECK_NEAR(own.e[0].hi, -5.0 / 72, 1e-17);
    CHECK_NEAR(own.c[2].hi, 0.75, 0);
    CHECK_NEAR(own.a[3 * 4 + 2].hi, 4.0 / 9, 0);
    coefficients_free(&own);
}

static void bad_sections_name_their_line_and_cause(void **state)
{
    (void)state;
    static const char *const cases[][3] = {
        {"m", "order = 5\n" RK4,
         "own.ini:2: method 'm' has order 4, not 5: the sum of b c^4 should be 1/5"},
        {"m", "order = 4\na2 = 1/2\na3 = 1/2, 0\na4 = 0, 0, 1\nb = 1/6, 1/3, 1/3, 1/6\n",
         "order 2, not 4: the sum of b (A c) should be 1/6, but is 0.083333"},
        {"m", "order = 4\nweights = 1/2, 1/2\n", "the sum of weights^3 should be 0, but is 0.25"},
        {"m", "order = 3\ndrift = 1\nkick = 1/2, 1/2\n", "the sum of kick c^2 should be 1/3"},
        {"m", "drift = 1/2\nkick = 1\n", "does not converge: the sum of drift should be 1"},
        {"m", "a2 = 1\nb = 1/2, 1/3\n", "own.ini:1: method 'm' does not converge"},
        {"m", "a1 = 1/2\nb = 1\n", "own.ini:2: entry 1 of 'a1' is on or above the diagonal"},
        {"m", RK4 "c = 0, 1/2, 1/2, 1/2\n",
         "own.ini:6: entry 4 of c is 0.5, but row a4 adds up to 1"},
        {"m", "a2 = 1\na3 = 1\nb = 0, 0, 1\n", "own.ini:3: 'a3' has 1 entries; give 2"},
        {"m", "a3 = 0, 1\nb = 0, 0, 1\n", "there is no row a2"},
        {"m", "a21 = 1\nb = 0, 1\n", "own.ini:2: there is no row 21"},
        {"m", "a99999999999999999999999 = 1\nb = 1\n", "there is no row"},
        {"m", "a2 = 1\n", "has no 'b'"},
        {"m", RK4 "bhat = 1, 0\n", "'bhat' has 2 entries, but b has 4"},
        {"m", RK4 "bhat = 1/6, 1/3, 1/3, 1/6\n", "both have order 4"},
        {"m", RK4 "bhat = 1, -1, 0, 0\n", "not their difference from b"},
        {"m", "drift = 1\nkick = 1/3, 1/3, 1/3\n", "cannot alternate"},
        {"m", "b = 1\nkick = 1\n", "own.ini:3: 'b' and 'kick' belong to different kinds"},
        {"m", "wieghts = 1\n", "did you mean 'weights'?"},
        {"m", "order = 2\n", "no coefficients"},
        {"m", "order = 2.5\nb = 1\n", "own.ini:2: order must be a whole number"},
        {"m", "b = 1/0\n", "own.ini:2: "},
        {"m", "weights = 1e300, -1e300, 1e300\n", "does not converge"},
        {"RK4", RK4, "the name of a built-in method"},
        {"a, b", RK4, "cannot hold a name with a comma"},
        {"", RK4, "needs a name"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Error err = {0};
        Method *method = NULL;
        CHECK(from_section(&method, cases[i][0], cases[i][1], &err) == BAD_INPUT, "accepted %s",
              cases[i][1]);
        assert_null(method);
        CHECK_CONTAINS(err.message, cases[i][2]);
    }
}

static Status from_source(Method **out, const char *file, const char *source, Error *err)
{
    char *path = scratch_path(file);
    CHECK_OK(file_write(path, source, strlen(source), err), err);
    Status status = method_from_c_file(out, path, err);
    free(path);
    return status;
}

static void c_files_give_their_name_and_claimed_order(void **state)
{
    (void)state;
    static const struct {
        const char *source, *name;
        int order;
    } cases[] = {
        {"", "my step", 0},
        {"\xEF\xBB\xBF#define STEPPER_NAME \"ab2\" // two\r\n # define STEPPER_ORDER\t2\r\n", "ab2",
         2},
        {"/*\n#define STEPPER_ORDER 9\n*/\n// #define STEPPER_NAME \"no\"\n", "my step", 0},
        {"char *s = \"/*\";\n#define STEPPER_ORDERS 7\n#define STEPPER_ORDER 3", "my step", 3},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Error err = {0};
        Method *method = NULL;
        CHECK_OK(from_source(&method, "my step.c", cases[i].source, &err), &err);
        assert_string_equal(method->name, cases[i].name);
        assert_int_equal(method->order, cases[i].order);
        assert_true(ends_with(cases[i].source, method->data));
        method_free(method);
    }
}

static void bad_c_files_name_their_line_and_cause(void **state)
{
    (void)state;
    static const char *const cases[][3] = {
        {"rk4.c", "", "rk4.c: 'rk4' is the name of a built-in method; name it with"},
        {"a.c", "\n#define STEPPER_NAME bare\n",
         "a.c:2: STEPPER_NAME must be text in double quotes"},
        {"a.c", "/* one\n two */\n#define STEPPER_ORDER four\n", "a.c:3: STEPPER_ORDER must be"},
    };
    Error err = {0};
    Method *method = NULL;
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_int_equal(from_source(&method, cases[i][0], cases[i][1], &err), BAD_INPUT);
        CHECK_CONTAINS(err.message, cases[i][2]);
    }
    assert_int_equal(method_from_c_file(&method, "no-such-stepper.c", &err), BAD_INPUT);
    CHECK_CONTAINS(err.message, "no-such-stepper.c");
    assert_null(method);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(sections_get_the_order_and_traits_of_their_coefficients),
        cmocka_unit_test(an_embedded_row_becomes_an_error_estimate),
        cmocka_unit_test(bad_sections_name_their_line_and_cause),
        cmocka_unit_test(c_files_give_their_name_and_claimed_order),
        cmocka_unit_test(bad_c_files_name_their_line_and_cause),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
