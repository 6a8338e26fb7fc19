/* References that stick to a switch and slide along it, against closed forms. */
#include "support/check.h"

#include "base/memory.h"
#include "base/text.h"
#include "support/solved.h"

/* Far below a double's rounding. */
static const double exact = 1e-18;

static Solved solve(const char *dynamics, const char *start, const char *duration)
{
    char *text = string_printf("%s%s\n[initial]\n%s\n", *dynamics == '[' ? "" : "[equations]\n",
                               dynamics, start);
    Solved solved = solved_new(text, NULL, (ReferenceRequest){.duration = duration});
    free(text);
    return solved;
}

static void check_state(const Solved *solved, size_t state, const char *value)
{
    CHECK(reference_known(solved->reference), "%s%s", solved->system->text,
          reference_note(solved->reference));
    double distance = solved_distance(solved, state, value);
    CHECK(distance < exact, "%s%g from %s", solved->system->text, distance, value);
}

/* x = 10 (cos t - 1) + 5 sin t until it stops, where tan t = 1/2. */
static void a_block_sticks_however_its_friction_is_typed(void **state)
{
    (void)state;
    static const char *const spellings[] = {
        "x'' = -x - 10*sign(x')",
        "x'' = -x - 10*x'/abs(x')",
        "x'' = -x - abs(x')*10/x'",
        "x'' = if(x' > 0, -x - 10, 10 - x)",
        "x'' = -x + 10 - 20*heaviside(x')",
        "x'' = -x - 3*sign(x') + 5*sign(-x') - 2*sign(3*x')",
        "x'' = -x - 5*sign(x') + 5*sign(c*x')\n[parameters]\nc = -2",
        "[lagrangian]\ncoordinates = x\nkinetic = x'^2\npotential = x^2\ndissipation = 20*abs(x')",
        "[lagrangian]\ncoordinates = x\nkinetic = x'^2\npotential = x^2\nforce.x = -20*x'/abs(x')",
    };
    for (size_t i = 0; i < COUNT_OF(spellings); i++) {
        Solved solved = solve(spellings[i], "x = 0\nx' = 5", "10*pi");
        check_state(&solved, 0, "sqrt(125) - 10");
        assert_true(reference_final(solved.reference)[1].hi == 0);
        CHECK_NEAR(reference_sticks_at(solved.reference), atan(0.5), 1e-15);
        solved_free(&solved);
    }
}

/* Each half swing lasts pi/0.8, and takes the amplitude a to (a - 0.1) exp(-0.75 pi) - 0.1. */
static void a_damped_oscillator_turns_and_then_sticks(void **state)
{
    (void)state;
    Solved solved = solve("x'' = -x - 1.2*x' - 0.1*sign(x')", "x = 10\nx' = 0", "20");
    check_state(&solved, 0, "(9.9*exp(-0.75*pi) - 0.2)*exp(-0.75*pi) - 0.1");
    CHECK_NEAR(reference_sticks_at(solved.reference), 2.5 * M_PI, 1e-14);
    solved_free(&solved);
}

/* It rides to x = 2, at t = 4. Its swing about there then only touches the belt's speed. */
static void a_block_rides_a_belt_until_the_spring_tears_it_loose(void **state)
{
    (void)state;
    Solved solved = solve("x'' = -x - 2*sign(x' - 0.5)", "x = 0\nx' = 0.5", "20");
    check_state(&solved, 0, "2 + sin(16)/2");
    assert_true(reference_sticks_at(solved.reference) == 0);
    solved_free(&solved);
}

/* Under a push of t, both rest until t = 1, and move as one until t = 1.8. */
static void two_blocks_let_go_in_turn(void **state)
{
    (void)state;
    Solved solved = solve("x'' = t - sign(x') - 0.4*sign(x' - y')\ny'' = 0.4*sign(x' - y')",
                          "x = 0\nx' = 0\ny = 0\ny' = 0", "3");
    int x = system_find_symbol(solved.system, "x"), y = system_find_symbol(solved.system, "y");
    check_state(&solved, (size_t)x, "0.8^3/12 + 0.16*1.2 + 0.2*1.2^2 + 1.2^3/6");
    check_state(&solved, (size_t)y, "0.8^3/12 + 0.16*1.2 + 0.2*1.2^2");
    solved_free(&solved);
}

static void it_slides_on_curved_moving_and_jumping_surfaces(void **state)
{
    (void)state;
    static const struct {
        const char *equations, *start, *end;
    } cases[] = {
        {"x' = -y - x*sign(x^2 + y^2 - 1)\ny' = x - y*sign(x^2 + y^2 - 1)", "x = 2\ny = 0",
         "cos(6)"},
        {"x' = -2*sign(x - sin(t))", "x = 1", "sin(6)"},
        {"x' = -sign(x - if(t > 5, 3, 0))", "x = 1", "1"},
        /* The normal force falls to the push at t = 5. */
        {"x'' = 1 - (6 - t)*sign(x')", "x = 0\nx' = 0", "1/6"},
        /* A kick frees it. */
        {"x'' = -sign(x')\n[event kick]\nwhen = t - 2\nset.x' = -3", "x = 0\nx' = 1", "-4"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Solved solved = solve(cases[i].equations, cases[i].start, "6");
        check_state(&solved, 0, cases[i].end);
        solved_free(&solved);
    }
}

static void signs_that_multiply_have_no_single_answer(void **state)
{
    (void)state;
    Solved solved =
        solve("x' = -sign(x)\ny' = -sign(y)\nz' = sign(x)*sign(y)", "x = 1\ny = 2\nz = 0", "3");
    assert_int_equal(reference_end(solved.reference), REFERENCE_CHATTERS);
    CHECK_CONTAINS(reference_note(solved.reference), "more than one way");
    CHECK_NEAR(reference_end_time(solved.reference), 2, 1e-15);
    solved_free(&solved);
}

static void a_switch_that_is_only_crossed_does_not_stick(void **state)
{
    (void)state;
    Solved solved = solve("x'' = -x - 0.1*sign(x')", "x = 1\nx' = 0", "2.5*pi");
    check_state(&solved, 0, "0.1");
    assert_true(isnan(reference_sticks_at(solved.reference)));
    solved_free(&solved);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_block_sticks_however_its_friction_is_typed),
        cmocka_unit_test(a_damped_oscillator_turns_and_then_sticks),
        cmocka_unit_test(a_block_rides_a_belt_until_the_spring_tears_it_loose),
        cmocka_unit_test(two_blocks_let_go_in_turn),
        cmocka_unit_test(it_slides_on_curved_moving_and_jumping_surfaces),
        cmocka_unit_test(signs_that_multiply_have_no_single_answer),
        cmocka_unit_test(a_switch_that_is_only_crossed_does_not_stick),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
