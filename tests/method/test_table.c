#include "support/check.h"

#include "base/memory.h"
#include "expr/multiprecision.h"
#include "method/coefficients.h"
#include "method/conditions.h"

enum { QUAD_DIGITS = 34, GAUSS_TREE_LIMIT = 9 };

/* Two digits go in the sums of products of rounded coefficients. */
static double tolerance_for(const Method *method)
{
    return pow(10, method->digits ? 2 - method->digits : -QUAD_DIGITS);
}

static void run_check(OrderCheck *check, const Method *method, const Coefficients *own,
                      const Wide *b, const Wide *bv)
{
    if (method->engine == ENGINE_NYSTROM)
        check_nystrom(check, own, b, bv);
    else if (method->engine == ENGINE_SPLITTING)
        check_splitting(check, own);
    else if (method->engine == ENGINE_COMPOSITION)
        check_composition(check, own);
    else
        check_runge_kutta(check, own, b);
}

static OrderCheck check_with(const Method *method, const Coefficients *own, const Wide *b,
                             const Wide *bv, double tolerance)
{
    bool gauss = method->engine == ENGINE_COLLOCATION;
    OrderCheck check = {.limit = gauss ? GAUSS_TREE_LIMIT : CONDITION_ORDER_LIMIT,
                        .tolerance = tolerance};
    run_check(&check, method, own, b, bv);
    return check;
}

static void every_row_has_exactly_its_stated_order_and_digits(void **state)
{
    (void)state;
    size_t checked = 0;
    for (const Method *method = methods; method < methods + method_count; method++) {
        Coefficients own = coefficients_new(method);
        if (own.stages == 0 || method->engine == ENGINE_ROSENBROCK) { /* see kernel/test_stiff.c */
            coefficients_free(&own);
            continue;
        }
        OrderCheck check = check_with(method, &own, own.b, own.bv, tolerance_for(method));
        int expected = method->order < check.limit ? method->order : check.limit;
        CHECK(check.order == expected, "%s has order %d: %s", method->name, check.order,
              check.failure);
        CHECK(!method->digits || check.residual > pow(10, -method->digits - 2),
              "%s is better than its %d digits: %g", method->name, method->digits, check.residual);

        /* The next order must fail for a true reason, not for want of digits. */
        check = check_with(method, &own, own.b, own.bv, 1e-10);
        CHECK(check.order == expected, "%s nearly has order %d", method->name, check.order);
        coefficients_free(&own);
        checked++;
    }
    CHECK(checked >= 21, "only %zu rows have coefficients", checked);
}

static void splittings_ask_for_linear_speeds_only_if_their_order_needs_them(void **state)
{
    (void)state;
    for (const Method *method = methods; method < methods + method_count; method++) {
        if (method->engine != ENGINE_SPLITTING)
            continue;
        Coefficients own = coefficients_new(method);
        bool general = splitting_is_general(&own, method->order, tolerance_for(method));
        CHECK(general == !(method->traits & METHOD_NEEDS_LINEAR_SPEEDS), "%s", method->name);
        /* Up to order 4, a symmetric splitting has the same conditions either way. */
        assert_true(splitting_is_general(&own, 4, tolerance_for(method)));
        assert_false(splitting_is_general(&own, 5, 1e-10));
        coefficients_free(&own);
    }
}

static int embedded_order(const Method *method, const Coefficients *own, Wide *e, Wide *ev)
{
    subtract_from_weights(e, own->b, own->stages);
    if (ev)
        subtract_from_weights(ev, own->bv, own->stages);
    return check_with(method, own, e, ev, 1e-24).order;
}

/* Those of implicit methods pass through a solve, and are no row of weights. */
static void error_estimates_have_their_stated_orders(void **state)
{
    (void)state;
    for (const Method *method = methods; method < methods + method_count; method++) {
        if (method->traits & METHOD_NEEDS_JACOBIAN || method->engine == ENGINE_ADAPTIVE_COLLOCATION)
            continue;
        Coefficients own = coefficients_new(method);
        CHECK(!own.e == !method->estimate_order, "%s: estimate and row disagree", method->name);
        if (own.e) {
            int order = embedded_order(method, &own, own.e, own.ev);
            if (own.e_low) { /* the estimate is E^2 / E_low */
                int low = embedded_order(method, &own, own.e_low, NULL);
                order = 2 * (order + 1) - (low + 1) - 1;
            }
            CHECK(order == method->estimate_order, "%s estimates at order %d", method->name, order);
        }
        coefficients_free(&own);
    }
}

/* The known counts of rooted trees, of Nystrom trees, and of sums of odd numbers (Fibonacci). */
static void no_condition_is_left_out(void **state)
{
    (void)state;
    static const struct {
        const char *method;
        size_t count;
    } cases[] = {
        {"verner9", 1 + 1 + 2 + 4 + 9 + 20 + 48 + 115},
        {"dprkn12", 2 * (1 + 1 + 2 + 3 + 6 + 10 + 20) + 36},
        {"sofroniou10", 1 + 1 + 2 + 3 + 5 + 8 + 13 + 21},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const Method *method = method_find(cases[i].method);
        Coefficients own = coefficients_new(method);
        OrderCheck check = {.limit = 8, .tolerance = 1e-20};
        run_check(&check, method, &own, own.b, own.bv);
        assert_int_equal(check.count, cases[i].count);
        coefficients_free(&own);
    }
}

/* |sum of weight[j] c[j]^(power - 1) - end^power / power| */
static double quadrature_miss(const Coefficients *own, const Wide *weight, Wide end, size_t power)
{
    mpfr_t sum, term, factor;
    mpfr_inits2(WIDE_BITS, sum, term, factor, NULL);
    wide_to_mp(sum, end);
    mpfr_pow_ui(sum, sum, power, MPFR_RNDN);
    mpfr_div_si(sum, sum, -(long)power, MPFR_RNDN);
    for (size_t j = 0; j < own->stages; j++) {
        wide_to_mp(term, own->c[j]);
        mpfr_pow_ui(term, term, power - 1, MPFR_RNDN);
        wide_to_mp(factor, weight[j]);
        mpfr_fma(sum, term, factor, sum, MPFR_RNDN);
    }
    double miss = fabs(mpfr_get_d(sum, MPFR_RNDN));
    mpfr_clears(sum, term, factor, NULL);
    return miss;
}

/* Butcher's B(2s) and C(s) imply order 2s, where the trees are too many to list. */
static void gauss_methods_meet_the_simplifying_assumptions(void **state)
{
    (void)state;
    for (size_t stages = 1; stages <= 8; stages++) {
        Coefficients own = gauss_coefficients(stages);
        for (size_t power = 1; power <= 2 * stages; power++)
            CHECK_NEAR(quadrature_miss(&own, own.b, wide_of(1), power), 0, 1e-45);
        for (size_t i = 0; i < stages; i++)
            for (size_t power = 1; power <= stages; power++)
                CHECK_NEAR(quadrature_miss(&own, own.a + i * stages, own.c[i], power), 0, 1e-45);
        coefficients_free(&own);
    }
}

static void runge_kutta_nodes_are_row_sums(void **state)
{
    (void)state;
    for (const Method *method = methods; method < methods + method_count; method++) {
        if (method->engine != ENGINE_RUNGE_KUTTA)
            continue;
        Coefficients own = coefficients_new(method);
        for (size_t i = 0; i < own.stages; i++)
            CHECK(quadrature_miss(&own, own.a + i * own.stages, own.c[i], 1) <=
                      tolerance_for(method),
                  "%s, row %zu", method->name, i + 1);
        coefficients_free(&own);
    }
}

static void a_slip_in_any_coefficient_is_caught(void **state)
{
    (void)state;
    static const char *const names[] = {"dopri5", "gauss4", "blanes-moan6", "yoshida8"};
    for (size_t n = 0; n < COUNT_OF(names); n++) {
        const Method *method = method_find(names[n]);
        Coefficients own = coefficients_new(method);
        /* The last row of dopri5 serves only its estimate. */
        Wide *array = own.a ? own.a : own.kick ? own.kick : own.weight;
        size_t count = own.a ? own.stages * (own.stages - 1) : own.stages;
        for (size_t i = 0; i + 1 < count; i++) {
            Wide first = array[i], second = array[i + 1];
            array[i].mid += 1e-9; /* a pair, so that plain sums stay right */
            array[i + 1].mid -= 1e-9;
            bool weightless = own.a && own.b[i / own.stages].hi == 0;
            int order = check_with(method, &own, own.b, own.bv, 1e-13).order;
            CHECK(weightless || order < method->order, "%s, entry %zu", method->name, i);
            array[i] = first;
            array[i + 1] = second;
        }
        coefficients_free(&own);
    }
}

static void names_are_found_as_people_type_them(void **state)
{
    (void)state;
    for (const Method *method = methods; method < methods + method_count; method++)
        assert_ptr_equal(method_find(method->name), method);
    assert_string_equal(method_find("Euler_Cromer")->name, "euler-cromer");
    assert_string_equal(method_find("GSL rk8pd")->name, "gsl-rk8pd");
    assert_null(method_find("rk"));
    assert_null(method_find("rk45"));
    assert_null(method_find(""));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_row_has_exactly_its_stated_order_and_digits),
        cmocka_unit_test(splittings_ask_for_linear_speeds_only_if_their_order_needs_them),
        cmocka_unit_test(error_estimates_have_their_stated_orders),
        cmocka_unit_test(no_condition_is_left_out),
        cmocka_unit_test(gauss_methods_meet_the_simplifying_assumptions),
        cmocka_unit_test(runge_kutta_nodes_are_row_sums),
        cmocka_unit_test(a_slip_in_any_coefficient_is_caught),
        cmocka_unit_test(names_are_found_as_people_type_them),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
