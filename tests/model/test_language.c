/* Own functions, indices and sums mean what the same system means when it is written out. */
#include "support/check.h"

#include "base/memory.h"
#include "expr/tape.h"
#include "model/values.h"

#define START "[initial]\nx = 2\n"
#define DECAY "[equations]\nx' = -x\n" START

static System *build(const char *text)
{
    Error err = {0};
    System *system = NULL;
    CHECK_OK(system_from_text(&system, "s.ini", text, &err), &err);
    return system;
}

static void check_refused(const char *text, const char *cause)
{
    Error err = {0};
    System *system = NULL;
    CHECK(system_from_text(&system, "s.ini", text, &err) == BAD_INPUT, "accepted:\n%.300s", text);
    CHECK_CONTAINS(err.message, cause);
    CHECK(err.count == 1, "one fault gave %zu messages:\n%s", err.count, err.message);
}

/* A state's rate at the start, at t = 3. */
static double rate_in(const System *system, const char *state)
{
    Error err = {0};
    int symbol = system_find_symbol(system, state);
    CHECK(symbol >= (int)system->parameter_count, "there is no state %s", state);
    double *values = allocate(system->parameter_count + system->dim, sizeof *values), rate;
    CHECK_OK(values_default(values, system, &err), &err);
    Tape tape = tape_new(system->graph, system->rhs + symbol - system->parameter_count, 1);
    double *work = allocate(tape.count, sizeof *work);
    tape_evaluate(&tape, 3, values + system->parameter_count, values, work, &rate);
    free(work);
    free(values);
    tape_free(&tape);
    return rate;
}

typedef struct {
    const char *text, *state;
    double rate;
} RateCase;

/* Also for the text that results store. */
static void check_rates(const RateCase *cases, size_t count)
{
    for (const RateCase *c = cases; c < cases + count; c++) {
        System *typed = build(c->text), *stored = build(typed->text);
        double rate = rate_in(typed, c->state);
        CHECK(fabs(rate - c->rate) < 1e-13, "%s' is %g, not %g, in\n%s", c->state, rate, c->rate,
              c->text);
        assert_true(rate_in(stored, c->state) == rate);
        system_free(typed);
        system_free(stored);
    }
}

#define WITH(definitions, rate) "[definitions]\n" definitions "\n[equations]\nx' = " rate "\n" START

static void a_call_is_its_body_with_the_arguments_put_in(void **state)
{
    (void)state;
    static const RateCase cases[] = {
        {WITH("f(z) = z + 1", "2*f(x)^2"), "x", 18},
        {WITH("f(a, b) = a - b", "f(f(7, x), 1)"), "x", 4},
        {WITH("f(z) = g(z)*c\nc = g(k)\ng(z) = z*x", "f(5)") "[parameters]\nk = 4", "x", 80},
        {WITH("f(x) = x^2", "f(5) + x"), "x", 27},
        {WITH("f(t) = 10*t", "f(t - 1) + t"), "x", 23},
        {WITH("f(x) = g(1)\ng(z) = x", "f(5)"), "x", 2},
        {WITH("f(c) = c + 1\nc = f(1)", "c"), "x", 2},
        {WITH("f(s) = 2*s", "k") "[parameters]\nk = f(f(1))", "x", 4},
        {WITH("hypot(z) = 7\nsum(a, b) = a + b", "sum(hypot(1), 1)"), "x", 8},
        {WITH("f(z) = d(z^2)", "f(t)"), "x", 6},
        {WITH("np = np.pi\nmath = 2", "math.cos(np)*numpy.sqrt(4)*math"), "x", -4},
    };
    check_rates(cases, COUNT_OF(cases));
}

static void a_faulty_function_is_named_once(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {WITH("f(z) = f(z - 1)", "f(x)"), "s.ini:2: circular definition: f(z) -> f(z); a function"},
        {WITH("f(z) = g(z)\ng(y) = f(y)", "x"), "f(z) -> g(y) -> f(z)"},
        {WITH("c = f(1)\nf(z) = c", "x"), "c -> f(z) -> c"},
        {WITH("f(z) = z", "f(x, 1)"), "s.ini:4: f takes 1 argument, not 2"},
        {WITH("f(a, b) = a", "f()"), "f takes 2 arguments, not 0"},
        {WITH("f(z) = z", "f"), "f is a function"},
        {WITH("f(z) = z", "f'(x)"), "A prime is a time derivative"},
        {WITH("f(z) = zzz*q1", "f(x) + f(2)") "[parameters]\nq1 = 1",
         "s.ini:2: unknown symbol 'zzz'"},
        {WITH("f(z) = z +", "x"), "s.ini:2: the expression ends too soon"},
        {WITH("f(z) = z", "z"), "unknown symbol 'z'"},
        {WITH("f(z, z) = z", "x"), "would shadow another argument"},
        {WITH("f(2) = 1", "x"), "'f(2)' cannot be a function"},
        {WITH("sin(z) = z", "x"), "would shadow a function"},
        {WITH("x(t) = t", "x"), "'x' is already a state"},
        {WITH("f(z) = z\nf(y) = y", "x"), "s.ini:3: 'f' is defined on line 2"},
        {WITH("ramp(z) = z", "rmap(x)"), "did you mean 'ramp'"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        check_refused(cases[i][0], cases[i][1]);
}

static void functions_that_double_at_each_level_are_refused(void **state)
{
    (void)state;
    Text text = {0};
    text_add(&text, "[equations]\nx' = f60(x)\n" START "[definitions]\nf0(z) = z\n");
    for (int i = 1; i <= 60; i++)
        text_printf(&text, "f%d(z) = f%d(z) + f%d(z)\n", i, i - 1, i - 1);
    check_refused(text_get(&text), "s.ini:2: written out, the sums and own functions are too long");
    text_free(&text);
}

static void words_of_the_language_are_still_free_as_names(void **state)
{
    (void)state;
    static const RateCase cases[] = {
        {WITH("and = 2\nor = 3\nnot = 5\nif = 7\nsum = 11\nmod = 13",
              "not - and*or + if*sum - mod"),
         "x", 63},
        {WITH("not = 0\nand = 1", "(not not) + (and and and) + (not or not)"), "x", 2},
        {WITH("if = 1\nnot = 180", "if(if, not deg, 0)"), "x", M_PI},
        {WITH("c = if(x\n  >= 2 and\n  t <= 3, 4, 5)", "c"), "x", 4},
        {WITH("c = x < 1\n  or t >= 3", "c"), "x", 1},
        {WITH("c = if(k == 2, 7, 8) + (k != 2)", "c") "[parameters]\nk = 2", "x", 7},
    };
    check_rates(cases, COUNT_OF(cases));
    check_refused(WITH("", "x == 1"), "'==' is only for indices, parameters and steps");
}

#define PEAK "[table f]\nrows = 0 0, 1 4, 5 2\n"

static void steps_may_be_equal_and_heaviside_takes_its_value_at_zero(void **state)
{
    (void)state;
    static const RateCase cases[] = {
        {WITH("c = if(mod(floor(t), 2) == 1, 5, 6) + 10*(floor(x) != 2)", "c"), "x", 5},
        {WITH("c = (t > 1) == (x > 1)", "c"), "x", 1},
        {WITH("", "np.heaviside(t - 3, 0.25) + 2*heaviside(x, 0) + 4*heaviside(-x, 1)"), "x", 2.25},
    };
    check_rates(cases, COUNT_OF(cases));
    check_refused(WITH("c = mod(t, 2) == 0", "c"), "equal for just an instant");
    check_refused(WITH("c = if(t > 1, x, 0) == 0", "c"), "equal for just an instant");
    check_refused(WITH("", "-x(t - 1)"), "as in a delay equation");
    check_refused(WITH("", "t mod 2"), "write mod(a, b)");
}

static void derivatives_are_of_what_does_not_jump(void **state)
{
    (void)state;
    static const RateCase cases[] = {
        {WITH("", "f'(x) + 10*f'(0.5)") PEAK, "x", 39.5},
        {WITH("", "f(t/4)'") PEAK, "x", 1},
        {WITH("", "if(t < 1, 0, (t - 1)^2)''"), "x", 2},
        {WITH("", "d(heaviside(t - 1)*(t - 1)^2)"), "x", 4},
        {WITH("", "sign(t - 1)'"), "x", 0},
    };
    check_rates(cases, COUNT_OF(cases));
    static const char *const impulses[] = {
        WITH("", "f(t)''") PEAK,         WITH("", "f(t)'") "[table f]\nrows = 0 0, 1 0, 1 2\n",
        WITH("", "d(heaviside(t - 1))"), WITH("", "(t > 7)'"),
        WITH("", "d(mod(t, 2))"),
    };
    for (size_t i = 0; i < COUNT_OF(impulses); i++)
        check_refused(impulses[i], "s.ini:4: this differentiates something that jumps");
}

#define THREE "[indices]\ni = 1..N\nj = 1..N\n[parameters]\nN = 3\n"
#define CHAIN(more, rate) THREE more "\n[equations]\nx[i]' = " rate "\n[initial]\nx[i] = i^2\n"

static void keys_and_sums_run_over_their_indices(void **state)
{
    (void)state;
    static const RateCase cases[] = {
        {CHAIN("m[i] = 1, 0.5, 2", "x[i]/m[i]"), "x[2]", 8},
        {CHAIN("m[i] = [1, 0.5, 2]", "x[i]/m[i]"), "x[N]", 4.5},
        {CHAIN("m[2] = 7\nm[i] = 10*i", "sum(j, m[j])"), "x[1]", 47},
        {CHAIN("m[i] = if(i < N, 2*m[i + 1], 1)", "m[i]"), "x[1]", 4},
        {CHAIN("m[i] = i\nw = sum(i, m[i])", "w"), "x[1]", 6},
        {CHAIN("[definitions]\nx[0] = t\nx[N + 1] = 100", "x[i + 1] - x[i-1]"), "x[1]", 1},
        {CHAIN("[definitions]\nx[0] = t\nx[N + 1] = 100", "x[i + 1] - x[i-1]"), "x[3]", 96},
        {CHAIN("[definitions]\nx[0] = x[N]", "x[i - 1]"), "x[1]", 9},
        {CHAIN("", "i > 1 and x[i - 1] > 2"), "x[3]", 1},
        {CHAIN("", "sum(j, 1/(x[j] - x[i]), j != i)"), "x[1]", 1.0 / 3 + 1.0 / 8},
        {CHAIN("R = 1", "sum(j, x[j], 0 < abs(i - j) <= R)"), "x[3]", 4},
        {CHAIN("[definitions]\ngap(a, b) = x[b] - x[a]", "sum(j, gap(i, j), j > i)"), "x[1]", 11},
        {CHAIN("[definitions]\nf[i](z) = i*z", "sum(j, f[j](x[i]))"), "x[2]", 24},
        {CHAIN("next[i] = 2, 3, 1", "x[next[i]]"), "x[2]", 9},
        {CHAIN("a[i, j] = 1, 2, 3,\n 4, 5, 6,\n 7, 8, 9", "sum(j, a[i][j]*x[j])"), "x[2]", 78},
        {CHAIN("a[i][j] = [[1, 2, 3], [4, 5, 6], [7, 8, 9]]", "a[1, i]"), "x[3]", 3},
        {CHAIN("a[i, j] = 1\na[i, i] = 10", "sum(j, a[i, j]*x[j])"), "x[2]", 50},
        {THREE "[equations]\nu[i, j]' = 10*i + j\n[initial]\nu[i][j] = 0", "u[2, 3]", 23},
        {"[indices]\nk = -1..1\n[equations]\nx[k]' = k^2 - k\n[initial]\nx[k] = 0", "x[-1]", 2},
        {"[equations]\ny[0]' = y[1]\ny[1]' = -y[0]\n[initial]\ny[0] = 1\ny[1] = 5", "y[0]", 5},
        {THREE "[equations]\nx[i]'' = -x[i]'\nx[1]'' = 7\n[initial]\nx[i] = 0\nx[i]' = i",
         "x_dot[1]", 7},
        {THREE "[lagrangian]\ncoordinates = x[i]\nkinetic = sum(i, i*x[i]'^2/2)\nforce.x[i] = 6\n"
               "potential = sum(i, sum(j, x[i]*x[j], j > i))\n[initial]\nx[i] = i\nx_dot[i] = 0\n"
               "[units]\nx[i] = j\n[limits]\npositive = x[i]\n[observables]\nE[i] = x[i]\n"
               "[drawing]\nb[i] = i, x[i]\nb[i].anchor = b[N + 1 - i]\n",
         "x[2]'", 1},
    };
    check_rates(cases, COUNT_OF(cases));
}

static void only_what_an_index_depends_on_is_fixed(void **state)
{
    (void)state;
    System *system =
        build(CHAIN("a = 1\nm[i] = [a, 2, 3]\nk = M - 1\nM = 3\n[definitions]\nf(a) = x[a]",
                    "m[i]*x[k] + f(1)"));
    static const char *const names[] = {"N", "k", "M", "a", "m[1]"};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        CHECK(system->symbols[system_find_symbol(system, names[i])].fixed == (i < 3), "%s",
              names[i]);
    system_free(system);
}

static void a_faulty_index_is_named_once(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {CHAIN("", "x[i + 1]"),
         "s.ini:8: x[4] is out of range: the elements run from x[1] to x[3]"},
        {CHAIN("", "x[i] + typo"), "s.ini:8: unknown symbol 'typo'"},
        {CHAIN("", "x"), "'x' needs an index"},
        {CHAIN("", "x[j]"), "the index j has no value here"},
        {CHAIN("", "x[i/2]"), "must be a whole number, but this is 0.5"},
        {CHAIN("", "x[t]"), "must be known before the run"},
        {CHAIN("", "x[i"), "never closed"},
        {CHAIN("", "2i"), "operator is missing"},
        {CHAIN("", "sum(i, x[i])"), "i is the index of x[i]' already"},
        {CHAIN("", "sum(j, sum(j, 1))"), "j has a value here already"},
        {CHAIN("", "sum(x[i])"), "a sum starts with an index"},
        {CHAIN("", "sum(j, 1, N)"), "a condition on indices"},
        {CHAIN("", "sum(j, 1, x[j] > 0)"), "use if(condition, term, 0)"},
        {CHAIN("", "sum(j, typo, j > N)"), "unknown symbol 'typo'"},
        {CHAIN("m[i] = 1, 2", "1"), "s.ini:6: m[i] has 3 elements, but the list has 2"},
        {CHAIN("a[i, j] = [1, 2], [3, 4, 5, 6], [7, 8, 9]", "1"), "needs 3 values in each"},
        {CHAIN("m[3] = 1\nm[N] = 2", "1"), "s.ini:7: m[3] is set on line 6 too"},
        {CHAIN("m[i] = 1,5, 2", "1"), "'1,5' in 'm[i]' is ambiguous"},
        {CHAIN("m[k] = 1", "1"), "s.ini:6: unknown symbol 'k'"},
        {CHAIN("m[i] = m[N + 1 - i]\nm[2] = 1", "1"), "circular definition: m[1] -> m[3] -> m[1]"},
        {CHAIN("", "1") "x[4] = 1", "s.ini:11: unknown state 'x[4]'"},
        {CHAIN("", "x[i]_dot"), "is x[i]', or x_dot[i]"},
        {THREE "[equations]\nx'[i] = 1", "a prime follows the index"},
        {THREE "[equations]\nx[i]' = 1", "the state 'x[1]' has no initial value"},
        {"[equations]\nx[i]' = 1", "declare an index in [indices]"},
        {DECAY "[indices]\ni = 1:3", "as in 'i = 1..10'"},
        {DECAY "[indices]\ni = 3..1", "has no values"},
        {DECAY "[indices]\ni = 1..3\nj = i..3", "a range cannot use the index i"},
        {DECAY "[indices]\nx = 1..3", "'x' is already an index"},
        {DECAY "[indices]\ni = 1..1e9", "beyond the limit"},
        {DECAY "[indices]\ni, j = 1..1e6\n[parameters]\na[i, j] = 1", "too large: the limits are"},
        {DECAY "[indices]\ni, j = 1..1e4\n[definitions]\na = sum(i, sum(j, 0))", "are too long"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        check_refused(cases[i][0], cases[i][1]);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_call_is_its_body_with_the_arguments_put_in),
        cmocka_unit_test(a_faulty_function_is_named_once),
        cmocka_unit_test(functions_that_double_at_each_level_are_refused),
        cmocka_unit_test(words_of_the_language_are_still_free_as_names),
        cmocka_unit_test(steps_may_be_equal_and_heaviside_takes_its_value_at_zero),
        cmocka_unit_test(derivatives_are_of_what_does_not_jump),
        cmocka_unit_test(keys_and_sums_run_over_their_indices),
        cmocka_unit_test(only_what_an_index_depends_on_is_fixed),
        cmocka_unit_test(a_faulty_index_is_named_once),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
