#include "support/check.h"

#include "base/memory.h"
#include "base/text.h"
#include "support/solved.h"
#include "support/switched.h"

#define FIRST_ORDER(slope) "[equations]\ny' = " slope "\n[initial]\ny = 0\n"
#define SECOND_ORDER(force, x, v) \
    "[equations]\nx'' = " force "\n[initial]\nx = " x "\nx_dot = " v "\n"

static void locates_kinks_and_jumps(void **state)
{
    (void)state;
    check_taylor_ends_at(FIRST_ORDER("abs(sin(t))"), "10", "7 + cos(10)");
    check_taylor_ends_at(FIRST_ORDER("sign(sin(10*t))"), "20", "32*pi/5 - 20");
    check_taylor_ends_at(SECOND_ORDER("-sign(x)", "1", "0"), "12*sqrt(2) + 1", "1/2");
}

static void finds_both_crossings_of_a_brief_excursion(void **state)
{
    (void)state;
    check_taylor_ends_at(FIRST_ORDER("sign((t - 1)^2 - 1e-20)"), "50", "50 - 4e-10");
}

static void passes_a_touch_and_a_triple_root(void **state)
{
    (void)state;
    check_taylor_ends_at(FIRST_ORDER("max(1 - cos(t), 0)"), "10", "10 - sin(10)");
    check_taylor_ends_at(FIRST_ORDER("sign((t - 1)^3)"), "3", "1");
}

static void starts_on_a_switch_on_the_side_it_moves_to(void **state)
{
    (void)state;
    check_taylor_ends_at(SECOND_ORDER("-max(x, 0)", "0", "-1"), "2", "-2");
    check_taylor_ends_at(SECOND_ORDER("-max(x, 0)", "0", "1"), "2", "sin(2)");
    check_taylor_ends_at(SECOND_ORDER("1 - max(x, 0)", "0", "0"), "2", "1 - cos(2)");
    check_taylor_ends_at(SECOND_ORDER("-x - sign(x_dot)/10", "1", "0"), "2*pi", "0.6");
    check_taylor_ends_at(SECOND_ORDER("-sign(x_dot)", "1", "0"), "2", "1");
}

static void follows_nested_and_simultaneous_switches(void **state)
{
    (void)state;
    check_taylor_ends_at(FIRST_ORDER("abs(abs(t - 2) - 1)"), "4", "2");
    check_taylor_ends_at(FIRST_ORDER("sign(sign(t - 1/3) + 1/2)"), "1", "1/3");
    check_taylor_ends_at(FIRST_ORDER("sign(3*t - 1) - sign(1/3 - t)"), "1", "2/3");
}

/* z sums what the state does, and goes on moving after it has stopped. */
#define BESIDE(rate, start) \
    "[equations]\nz' = y + 1\ny' = " rate "\n[initial]\nz = 0\ny = " start "\n"

static void stays_where_it_arrives(void **state)
{
    (void)state;
    check_taylor_ends_at(BESIDE("-sqrt(max(y, 0))", "1"), "5", "5 + 2/3");
    check_taylor_ends_at(BESIDE("-sqrt(y)", "1"), "5", "5 + 2/3");
    check_taylor_ends_at(BESIDE("-y^0.1", "1"), "5", "5 + 1/1.9");
    check_taylor_ends_at(BESIDE("-y^0.9", "1"), "15", "15 + 1/1.1");
    check_taylor_ends_at(BESIDE("-sign(y - 1)*sqrt(abs(y - 1))", "0"), "5", "10 - 2/3");
    check_taylor_ends_at(BESIDE("-sign(y)", "1/3"), "2", "2 + 1/18");
    check_taylor_ends_at(BESIDE("-(1 + sign(y))/2", "1/3"), "2", "2 + 1/18");
}

static void an_empty_tank_fills_again(void **state)
{
    (void)state;
    check_taylor_ends_at("[equations]\ny' = 3*max(t - 4, 0) - sqrt(y)\n[initial]\ny = 1\n", "6",
                         "4");
}

static void meets_conditions_and_staircases(void **state)
{
    (void)state;
    for (const ClosedForm *c = switched_cases; c < switched_cases + switched_case_count; c++) {
        char *text = string_printf("[equations]\ny' = %s\n[initial]\ny = %s\n", c->rate, c->start);
        check_taylor_ends_at(text, c->duration, c->exact);
        free(text);
    }
    check_taylor_ends_at(SECOND_ORDER("if(x > 0, -1, 1)", "1", "0"), "12*sqrt(2) + 1", "1/2");
    check_taylor_ends_at(FIRST_ORDER("mod(t, 0.01) < 0.003"), "10", "3");
    check_taylor_ends_at(FIRST_ORDER("sqrt(mod(t, 0.1))"), "0.3", "2*0.1^1.5");
    check_taylor_ends_at(FIRST_ORDER("t > 1 and log(t - 1) > 0"), "3", "1");
}

/* The isothermal sphere. The values are from a series up to t = 1e-3, and then SciPy's DOP853. */
static void starts_where_the_other_side_is_singular(void **state)
{
    (void)state;
    Solved solved = solved_new(SECOND_ORDER("exp(-x) - if(t > 0, 2*x'/t, 2/3)", "0", "0"), NULL,
                               (ReferenceRequest){.duration = "10"});
    CHECK(reference_error(solved.reference) < 1e-17, "%s", reference_note(solved.reference));
    CHECK_NEAR(solved_distance(&solved, 0, "3.73655998054414"), 0, 1e-12);
    CHECK_NEAR(solved_distance(&solved, 1, "0.251061149574464"), 0, 1e-12);
    solved_free(&solved);
}

static void follows_roots_through_0_and_pulses_from_afar(void **state)
{
    (void)state;
    check_taylor_ends_at(FIRST_ORDER("cbrt(t - 1)"), "9", "12 - 3/4");
    check_taylor_ends_at(FIRST_ORDER("hypot(3*(t - 1), 4*(t - 1))"), "2", "5");
    check_taylor_ends_at(FIRST_ORDER("1000*sech(1000*(t - 5))"), "10", "pi");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(locates_kinks_and_jumps),
        cmocka_unit_test(finds_both_crossings_of_a_brief_excursion),
        cmocka_unit_test(passes_a_touch_and_a_triple_root),
        cmocka_unit_test(starts_on_a_switch_on_the_side_it_moves_to),
        cmocka_unit_test(follows_nested_and_simultaneous_switches),
        cmocka_unit_test(stays_where_it_arrives),
        cmocka_unit_test(an_empty_tank_fills_again),
        cmocka_unit_test(meets_conditions_and_staircases),
        cmocka_unit_test(starts_where_the_other_side_is_singular),
        cmocka_unit_test(follows_roots_through_0_and_pulses_from_afar),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
