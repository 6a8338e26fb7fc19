#include "support/check.h"

#include "support/solved.h"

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

static void check_unknown(const char *system, const char *duration, const char *reason)
{
    Solved solved = solved_new(system, NULL, (ReferenceRequest){.duration = duration});
    assert_false(reference_known(solved.reference));
    assert_string_equal(reference_kind(solved.reference), "none");
    CHECK_CONTAINS(reference_note(solved.reference), reason);
    solved_free(&solved);
}

static void says_when_the_motion_chatters(void **state)
{
    (void)state;
    check_unknown(SECOND_ORDER("-x - 0.4*sign(x_dot)", "1", "0"), "10", "chatters at t = 3.14159");
}

static void says_when_the_solution_is_singular(void **state)
{
    (void)state;
    check_unknown("[equations]\ny' = y^2\n[initial]\ny = 0.5\n", "3", "singular at t = 2,");
    check_unknown(SECOND_ORDER("-1/x^2", "1", "0"), "3", "singular at t = 1.11072");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(locates_kinks_and_jumps),
        cmocka_unit_test(finds_both_crossings_of_a_brief_excursion),
        cmocka_unit_test(passes_a_touch_and_a_triple_root),
        cmocka_unit_test(starts_on_a_switch_on_the_side_it_moves_to),
        cmocka_unit_test(follows_nested_and_simultaneous_switches),
        cmocka_unit_test(says_when_the_motion_chatters),
        cmocka_unit_test(says_when_the_solution_is_singular),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
