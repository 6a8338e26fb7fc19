/* Properties of seeded random expressions in t, x, y and k, checked in MPFR. */
#include "support/check.h"

#include "base/memory.h"
#include "expr/grammar.h"
#include "expr/inverse_cubes.h"
#include "expr/multiprecision.h"
#include "expr/opposites.h"
#include "expr/parse.h"
#include "expr/print.h"
#include "expr/reciprocals.h"
#include "expr/simplify.h"
#include "expr/speed.h"
#include "expr/subgraph.h"
#include "expr/tape.h"

enum { TRIALS = 1000, BITS = 400 };
enum { AT_T, AT_X, AT_Y, AT_K, INPUTS };

static const char *const state_names[] = {"x", "y"}, *const parameter_names[] = {"k"};
static const PrintStyle plain = {MARKUP_TEXT, parameter_names, state_names, "w", NULL};

typedef struct {
    Scope scope;
    ExprGraph *graph;
    Expr leaves[INPUTS];
    mpfr_ptr point;
    unsigned short seed[3];
} Bench;

static int bench_new(void **state)
{
    Bench *bench = *state = allocate(1, sizeof *bench);
    ExprGraph *graph = bench->graph = graph_new();
    bench->scope = (Scope){.graph = graph, .has_time = true};
    bench->leaves[AT_T] = expr_leaf(graph, OP_TIME, 0);
    bench->leaves[AT_X] = expr_leaf(graph, OP_STATE, 0);
    bench->leaves[AT_Y] = expr_leaf(graph, OP_STATE, 1);
    bench->leaves[AT_K] = expr_leaf(graph, OP_PARAMETER, 0);
    scope_bind(&bench->scope, (Binding){"x", .expr = bench->leaves[AT_X]});
    scope_bind(&bench->scope, (Binding){"y", .expr = bench->leaves[AT_Y]});
    scope_bind(&bench->scope, (Binding){"k", .expr = bench->leaves[AT_K]});
    bench->point = mp_array_new(INPUTS, BITS);
    return 0;
}

static int bench_free(void **state)
{
    Bench *bench = *state;
    graph_free(bench->graph);
    scope_free(&bench->scope);
    mp_array_free(bench->point, INPUTS);
    free(bench);
    return 0;
}

static Expr parsed(const Bench *bench, const Scope *scope, const char *text)
{
    Error err = {0};
    Expr expr;
    CHECK_OK(expr_parse(&expr, scope ? scope : &bench->scope, (Source){.text = text}, &err), &err);
    return expr;
}

/* The caller frees the text, which may use parts that it does not show. */
static char *text_of(const Bench *bench, Expr expr)
{
    Printed printed = expr_print(bench->graph, &expr, 1, &plain);
    char *text = string_copy(printed.texts[0]);
    printed_free(&printed);
    return text;
}

static size_t pick(Bench *bench, size_t count)
{
    return (size_t)nrand48(bench->seed) % count;
}

static Expr pick_text(Bench *bench, const char *const *texts, size_t count)
{
    return parsed(bench, NULL, texts[pick(bench, count)]);
}

/* Without `any_function`, it is sums and products of a few waves, so that identities apply. */
static Expr random_expr(Bench *bench, int depth, bool any_function)
{
    static const char *const leaves[] = {"x", "y", "t", "k", "pi", "2", "-3", "0.7", "1/3", "1e-9"};
    static const char *const waves[] = {"sin(x)", "cos(x)", "sin(y)",     "cos(y)", "cos(x - y)",
                                        "x",      "k + x",  "sin(y - x)", "1"};
    static const char *const exponents[] = {"2", "2", "3", "-1", "-2", "0.5", "-1.5", "k", "1/3"};
    static const Op operators[] = {OP_ADD, OP_SUB, OP_MUL, OP_MUL, OP_ADD, OP_SUB, OP_DIV};
    if (depth == 0)
        return any_function ? pick_text(bench, leaves, COUNT_OF(leaves))
                            : pick_text(bench, waves, COUNT_OF(waves));
    Expr a = random_expr(bench, depth - 1, any_function);
    Expr b = random_expr(bench, (int)pick(bench, depth), any_function);
    size_t kind = pick(bench, any_function ? 8 : 6);
    if (kind == 0)
        return expr_binary(bench->graph, OP_POW, a,
                           pick_text(bench, exponents, any_function ? COUNT_OF(exponents) : 4));
    if (kind == 1)
        return expr_neg(bench->graph, a);
    if (kind < 6)
        return expr_binary(bench->graph, operators[pick(bench, COUNT_OF(operators))], a, b);
    const Operation *function = op_table;
    while (!function->is_function)
        function = &op_table[pick(bench, operation_count)];
    return expr_call(bench->graph, function, (Expr[]){a, b, a});
}

static void evaluate(const Bench *bench, Expr expr, mpfr_ptr out)
{
    Tape tape = tape_new(bench->graph, &expr, 1);
    tape_evaluate_mpfr(&tape, bench->point + AT_T, bench->point + AT_X, bench->point + AT_K, out);
    tape_free(&tape);
}

static double value_of(const Bench *bench, Expr expr)
{
    mpfr_ptr precise = mp_array_new(1, BITS);
    evaluate(bench, expr, precise);
    double value = mpfr_get_d(precise, MPFR_RNDN);
    mp_array_free(precise, 1);
    return value;
}

/* Whether every node is finite, moderate, and no nearer 0 than `smallest`: branches, roots and
 * quotients are not smooth there. */
static bool is_tame(const Bench *bench, Expr expr, double smallest)
{
    Subgraph used = subgraph_of(bench->graph, &expr, 1);
    bool tame = true;
    for (size_t i = 0; i < used.count && tame; i++) {
        const ExprNode *node = graph_node(bench->graph, used.nodes[i]);
        double size = fabs(value_of(bench, used.nodes[i]));
        bool at_an_edge = op_table[node->op].unary && /* of a domain, as for asin */
                          fabs(value_of(bench, node->operand[0])) == 1;
        tame = size < 1e10 && size >= smallest && !at_an_edge;
    }
    free(used.nodes);
    return tame;
}

static Expr tame_expr(Bench *bench, bool any_function)
{
    for (;;) {
        for (int i = 0; i < INPUTS; i++)
            mpfr_set_d(bench->point + i, 3 * erand48(bench->seed) - 1, MPFR_RNDN);
        Expr expr = random_expr(bench, 1 + (int)pick(bench, 5), any_function);
        if (is_tame(bench, expr, 1e-10))
            return expr;
    }
}

static void check_value(const Bench *bench, Expr found, double expected, Expr origin)
{
    double value = value_of(bench, found);
    CHECK(fabs(value - expected) <= 1e-14 * fabs(expected) + 1e-40, "%s gave %s: %.17g, not %.17g",
          text_of(bench, origin), text_of(bench, found), value, expected);
}

static double central_difference(const Bench *bench, Expr expr, int input)
{
    const double h = 0x1p-130;
    mpfr_ptr sides = mp_array_new(2, BITS), at = bench->point + input;
    mpfr_add_d(at, at, h, MPFR_RNDN);
    evaluate(bench, expr, sides);
    mpfr_sub_d(at, at, 2 * h, MPFR_RNDN);
    evaluate(bench, expr, sides + 1);
    mpfr_add_d(at, at, h, MPFR_RNDN);
    mpfr_sub(sides, sides, sides + 1, MPFR_RNDN);
    double slope = mpfr_get_d(sides, MPFR_RNDN) / (2 * h);
    mp_array_free(sides, 2);
    return slope;
}

static void derivatives_match_central_differences(void **state)
{
    Bench *bench = *state;
    for (int trial = 0; trial < TRIALS; trial++) {
        Expr expr = tame_expr(bench, true);
        int input = trial % INPUTS;
        check_value(bench, expr_derivative(bench->graph, expr, bench->leaves[input]),
                    central_difference(bench, expr, input), expr);
    }
}

static Expr printed_and_parsed(const Bench *bench, Expr expr)
{
    Printed printed = expr_print(bench->graph, &expr, 1, &plain);
    Scope scope = {.graph = bench->graph, .has_time = true};
    for (size_t i = 0; i < bench->scope.count; i++)
        scope_bind(&scope, bench->scope.bindings[i]);
    for (size_t i = 0; i < printed.part_count; i++)
        scope_bind(&scope, (Binding){printed.part_names[i],
                                     .expr = parsed(bench, &scope, printed.part_texts[i])});
    Expr again = parsed(bench, &scope, printed.texts[0]);
    scope_free(&scope);
    printed_free(&printed);
    return again;
}

static void printing_then_parsing_keeps_the_value(void **state)
{
    Bench *bench = *state;
    for (int trial = 0; trial < TRIALS; trial++) {
        Expr expr = tame_expr(bench, true);
        if (trial % 2) /* derivatives have branches that no function names */
            expr = expr_derivative(bench->graph, expr, bench->leaves[AT_X]);
        if (is_tame(bench, expr, 0)) /* on both sides of each branch, as the text uses both */
            check_value(bench, printed_and_parsed(bench, expr), value_of(bench, expr), expr);
    }
}

static void every_simplified_form_keeps_the_value(void **state)
{
    Bench *bench = *state;
    for (int trial = 0; trial < TRIALS; trial++) {
        Expr expr = tame_expr(bench, trial % 2), simplified;
        double expected = value_of(bench, expr);
        for (Form form = FORM_EXPANDED; form <= FORM_FAST; form++) {
            expr_simplify(bench->graph, &expr, 1, (bool[]){false, true}, form, &simplified);
            check_value(bench, simplified, expected, expr);
        }
        expr_share_angles(bench->graph, &simplified, 1);
        check_value(bench, simplified, expected, expr);
    }
}

static void doubles_agree_with_mpfr(void **state)
{
    Bench *bench = *state;
    int close = 0;
    for (int trial = 0; trial < TRIALS; trial++) {
        Expr expr = tame_expr(bench, true);
        double point[INPUTS], value, expected = value_of(bench, expr);
        for (int i = 0; i < INPUTS; i++)
            point[i] = mpfr_get_d(bench->point + i, MPFR_RNDN);
        Tape tape = tape_new(bench->graph, &expr, 1);
        double *work = allocate(tape.count, sizeof *work);
        tape_evaluate(&tape, point[AT_T], point + AT_X, point + AT_K, work, &value);
        close += fabs(value - expected) <= 1e-12 * fabs(expected);
        CHECK_NEAR(value, expected, 1e-4 * (1 + fabs(expected))); /* nodes reach 1e10 */
        free(work);
        tape_free(&tape);
    }
    assert_true(close > 0.98 * TRIALS);
}

static void identities_and_cancellations_are_found(void **state)
{
    const Bench *bench = *state;
    static const char *const cases[][2] = {
        {"k*sin(x)^2 + k*cos(x)^2", "k"},
        {"1 - cos(x)^2", "sin(x)^2"},
        {"(sin(x)^2 + cos(-x)^2)^2", "1"},
        {"cos(x)*cos(y) + sin(x)*sin(y)", "cos(x - y)"},
        {"sin(x)*cos(y) + cos(x)*sin(y)", "sin(x + y)"},
        {"cos(x)*cos(x + y) + sin(x)*sin(x + y)", "cos(y)"},
        {"sin(x - y) + sin(y - x)", "0"},
        {"((k + x)^2*y - y*(x + k)*t)/(k + x)/y", "x + k - t"},
        {"(x - 1e9)^2", "(x - 1e9)^2"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Expr both[] = {parsed(bench, NULL, cases[i][0]), parsed(bench, NULL, cases[i][1])};
        expr_simplify(bench->graph, both, 2, NULL, FORM_READABLE, both);
        CHECK(both[0] == both[1], "%s gave %s", cases[i][0], text_of(bench, both[0]));
    }
}

static void a_switch_and_its_negative_are_one_node(void **state)
{
    const Bench *bench = *state;
    Expr expr = parsed(bench, NULL, "max(x, y) + min(y, x) + abs(y - x) + sign(-x) + max(0, x)");
    Subgraph switches = expr_switches(bench->graph, &expr, 1);
    assert_int_equal(switches.count, 2);
    free(switches.nodes);
}

static void the_flat_side_of_a_root_has_no_slope(void **state)
{
    const Bench *bench = *state;
    mpfr_set_si(bench->point + AT_X, -1, MPFR_RNDN);
    Expr expr = parsed(bench, NULL, "sqrt(max(x, 0))");
    assert_true(value_of(bench, expr_derivative(bench->graph, expr, bench->leaves[AT_X])) == 0);
}

/* Each step uses the last twice, so as a tree it would have 2^20000 nodes. */
static void deep_and_shared_graphs_pass_through_everything(void **state)
{
    const Bench *bench = *state;
    ExprGraph *graph = bench->graph;
    Expr x = bench->leaves[AT_X], expr = x, simplified;
    for (int i = 0; i < 20000; i++)
        expr = expr_div(graph, expr_add(graph, expr, expr_div(graph, x, expr)),
                        expr_integer(graph, 2));
    mpfr_set_si(bench->point + AT_X, 4, MPFR_RNDN); /* Heron's square root */
    expr_simplify(graph, &expr, 1, NULL, FORM_FAST, &simplified);
    CHECK_NEAR(value_of(bench, simplified), 2, 1e-15);
    CHECK_NEAR(value_of(bench, expr_derivative(graph, expr, x)), 0.25, 1e-15);
    char *text = text_of(bench, expr);
    assert_true(strlen(text) < 1000);
    free(text);
}

static double double_value_of(const Bench *bench, const Tape *tape, size_t root)
{
    double at[INPUTS], out[2], *work = allocate(tape->count, sizeof *work);
    for (int i = 0; i < INPUTS; i++)
        at[i] = mpfr_get_d(bench->point + i, MPFR_RNDN);
    tape_evaluate(tape, at[AT_T], at + AT_X, at + AT_K, work, out);
    free(work);
    return out[root];
}

/* Two random expressions, the same but that one has x - y and the other y - x in place of x. */
static void sharing_opposites_changes_no_bit(void **state)
{
    Bench *bench = *state;
    Expr y = bench->leaves[AT_Y];
    Expr sides[2][2] = {{parsed(bench, NULL, "x - y"), y}, {parsed(bench, NULL, "y - x"), y}};
    int changed = 0;
    for (int trial = 0; trial < TRIALS; trial++) {
        Expr expr = tame_expr(bench, true), typed[2], shared[2];
        for (int i = 0; i < 2; i++)
            expr_substitute(bench->graph, &expr, 1, sides[i], &typed[i]);
        memcpy(shared, typed, sizeof typed);
        expr_share_opposites(bench->graph, shared, 2);
        changed += shared[1] != typed[1];
        Tape before = tape_new(bench->graph, typed, 2), after = tape_new(bench->graph, shared, 2);
        for (size_t i = 0; i < 2; i++) {
            double old = double_value_of(bench, &before, i),
                   new = double_value_of(bench, &after, i);
            CHECK(old == new || !isfinite(old), "%s became %s: %.17g, not %.17g",
                  text_of(bench, typed[i]), text_of(bench, shared[i]), new, old);
        }
        tape_free(&before);
        tape_free(&after);
    }
    assert_true(changed > TRIALS / 10);
}

static void a_pair_takes_each_costly_operation_once(void **state)
{
    static const struct {
        const char *first, *second;
        Op op;
        int count;
    } cases[] = {
        {"(y - x)/sqrt((x - y)^2 + t^2)^3", "(x - y)/sqrt((y - x)^2 + t^2)^3", OP_SQRT, 1},
        {"k*sin(y - x)", "sin(x - y)", OP_SIN, 1},
        {"exp(-hypot(x - y, t))", "exp(-hypot(y - x, t))", OP_EXP, 1},
        {"tanh((x - y)/k)", "tanh((y - x)/k)", OP_DIV, 1},
        {"x/(1 + t) + y/(1 + t)", "k/(1 + t)", OP_DIV, 1},
        {"x/(1 + t) + y/(1 + t)", "if(k/(1 + t) > 1, x, y)", OP_DIV, 3}, /* compared as typed */
        {"atan2(x - y, t)", "atan2(y - x, t)", OP_SUB, 2},               /* pi or -pi at x = y */
        {"sqrt(x + y)^3", "x", OP_MUL, 1},
    };
    Bench *bench = *state;
    const double point[INPUTS] = {0.3, 1.7, 0.4, 2.1};
    for (int i = 0; i < INPUTS; i++)
        mpfr_set_d(bench->point + i, point[i], MPFR_RNDN);
    for (size_t c = 0; c < COUNT_OF(cases); c++) {
        Expr typed[] = {parsed(bench, NULL, cases[c].first), parsed(bench, NULL, cases[c].second)};
        Expr roots[] = {typed[0], typed[1]};
        expr_share_opposites(bench->graph, roots, 2);
        Tape tape = tape_new(bench->graph, roots, 2);
        tape_share_reciprocals(&tape);
        int count = 0;
        for (size_t i = 0; i < tape.count; i++)
            count += tape.nodes[i].op == cases[c].op;
        CHECK(count == cases[c].count, "%s: %d of %s", cases[c].second, count,
              op_table[cases[c].op].name);
        for (size_t i = 0; i < 2; i++)
            CHECK_NEAR(double_value_of(bench, &tape, i), value_of(bench, typed[i]), 1e-15);
        tape_free(&tape);
    }
}

static void a_quotient_by_a_length_cubed_need_not_wait_for_the_root(void **state)
{
    static const struct {
        const char *text;
        bool waits;
    } cases[] = {
        {"x/(x^2 + y^2)^1.5 - y/(x^2 + y^2)^1.5", false},
        {"-k/sqrt(x^2 + y^2 + k^2)^3", false},
        {"t + (x^2 + y^2)^-1.5", false},
        {"x/(1 + exp(y))^1.5", true},        /* 0 where exp overflows */
        {"exp(-k/(x^2 + y^2)^1.5)", true},   /* 0 at the origin */
        {"1/(1 + t/(x^2 + y^2)^1.5)", true}, /* the same */
    };
    Bench *bench = *state;
    const double point[INPUTS] = {0.3, 1.7, 0.4, 2.1};
    for (int i = 0; i < INPUTS; i++)
        mpfr_set_d(bench->point + i, point[i], MPFR_RNDN);
    for (size_t c = 0; c < COUNT_OF(cases); c++) {
        Expr typed = parsed(bench, NULL, cases[c].text);
        Tape tape = tape_new(bench->graph, &typed, 1);
        tape_overlap_inverse_cubes(&tape);
        bool waits = false, *after_root = allocate(tape.count, sizeof *after_root);
        for (size_t i = 0; i < tape.count; i++) {
            const ExprNode *node = &tape.nodes[i];
            after_root[i] = node->op == OP_SQRT;
            for (int k = 0; k < op_arity(node->op); k++)
                after_root[i] |= after_root[node->operand[k]];
            waits |= node->op == OP_DIV && after_root[i];
        }
        CHECK(waits == cases[c].waits, "%s", cases[c].text);
        CHECK_NEAR(double_value_of(bench, &tape, 0), value_of(bench, typed), 1e-15);
        free(after_root);
        tape_free(&tape);
    }
}

static void a_power_of_a_root_keeps_its_value_and_its_domain(void **state)
{
    Bench *bench = *state;
    mpfr_set_si(bench->point + AT_X, 3, MPFR_RNDN);
    mpfr_set_si(bench->point + AT_Y, -4, MPFR_RNDN);
    for (long n = -7; n <= 7; n++) {
        Expr exponent = expr_integer(bench->graph, n);
        Expr five = parsed(bench, NULL, "sqrt(x^2 + y^2)"),
             none = parsed(bench, NULL, "sqrt(x + y)");
        CHECK_NEAR(value_of(bench, expr_binary(bench->graph, OP_POW, five, exponent)),
                   pow(5, (double)n), 1e-15 * pow(5, (double)n));
        assert_true(n == 0 ||
                    isnan(value_of(bench, expr_binary(bench->graph, OP_POW, none, exponent))));
    }
}

int main(void)
{
#define ON_BENCH(test) cmocka_unit_test_setup_teardown(test, bench_new, bench_free)
    const struct CMUnitTest tests[] = {
        ON_BENCH(derivatives_match_central_differences),
        ON_BENCH(printing_then_parsing_keeps_the_value),
        ON_BENCH(every_simplified_form_keeps_the_value),
        ON_BENCH(doubles_agree_with_mpfr),
        ON_BENCH(identities_and_cancellations_are_found),
        ON_BENCH(a_switch_and_its_negative_are_one_node),
        ON_BENCH(sharing_opposites_changes_no_bit),
        ON_BENCH(a_pair_takes_each_costly_operation_once),
        ON_BENCH(a_quotient_by_a_length_cubed_need_not_wait_for_the_root),
        ON_BENCH(a_power_of_a_root_keeps_its_value_and_its_domain),
        ON_BENCH(the_flat_side_of_a_root_has_no_slope),
        ON_BENCH(deep_and_shared_graphs_pass_through_everything),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
