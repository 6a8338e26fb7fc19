#include "support/check.h"

#include "base/memory.h"
#include "support/solved.h"

#define BALL(x, v, restitution, direction)                         \
    "[equations]\nx'' = -9.81\n[initial]\nx = " x "\nx' = " v "\n" \
    "[event bounce]\nwhen = x\ndirection = " direction "\nset.x' = -" restitution "*x'\n"
#define HELD(slope) "[equations]\ny' = " slope "\n[initial]\ny = 0\n[parameters]\nu = 0\n"
#define OSCILLATOR(force) "[equations]\nx'' = " force "\n[initial]\nx = 0\nx' = 1\n"

static Solved solve(const char *system, const char *duration)
{
    return solved_new(system, NULL, (ReferenceRequest){.duration = duration});
}

static const TrueFirings *firings_of(const Solved *solved)
{
    return reference_firings(solved->reference);
}

static void check_count(const char *system, const char *duration, size_t count)
{
    Solved solved = solve(system, duration);
    CHECK(reference_known(solved.reference) &&
              firings_of(&solved)->reach == reference_reach(solved.reference),
          "%s: %s", system, reference_note(solved.reference));
    CHECK(firings_of(&solved)->count == count, "%s fires %zu times, not %zu", system,
          firings_of(&solved)->count, count);
    solved_free(&solved);
}

static void gives_both_sides_of_a_bounce(void **state)
{
    (void)state;
    const char *ball = "[equations]\nheight'' = -9.8\n[initial]\nheight = 50\nheight' = 0\n"
                       "[event bounce]\nwhen = height\ndirection = down\n"
                       "set.height' = -0.8*height'\n";
    check_taylor_ends_at(ball, "4", "0.8*sqrt(980)*(4 - sqrt(500/49)) - 4.9*(4 - sqrt(500/49))^2");
    for (int from_cache = 0; from_cache < 2; from_cache++) {
        Solved solved = solve(ball, "4");
        const TrueFirings *firings = firings_of(&solved);
        assert_int_equal(firings->count, 1);
        double t = firings->items[0].t.hi, at[2];
        CHECK_NEAR(t, 3.19438282499970, 1e-14);
        CHECK_NEAR(firings_before(firings, 0)[1], -sqrt(980), 1e-13);
        CHECK_NEAR(firings_after(firings, 0)[1], 0.8 * sqrt(980), 1e-13);
        reference_at(solved.reference, t, at);
        CHECK_NEAR(at[1], 0.8 * sqrt(980), 1e-13);
        reference_at(solved.reference, nextafter(t, 0), at);
        CHECK_NEAR(at[1], -sqrt(980), 1e-13);
        CHECK_NEAR(reference_final(solved.reference)[1].hi, 17.1489130329947, 1e-13);
        solved_free(&solved);
    }
}

/* The times are partial sums of a geometric series. */
static void ends_where_bounces_pile_up(void **state)
{
    (void)state;
    Solved solved = solve(BALL("10", "15", "0.8", "down"), "25");
    const TrueFirings *firings = firings_of(&solved);
    assert_int_equal(reference_end(solved.reference), REFERENCE_PILES_UP);
    CHECK_CONTAINS(reference_note(solved.reference), "the event bounce piles up at t = 20.3576");
    CHECK_NEAR(reference_end_time(solved.reference), 20.35763698940472503772, 1e-13);
    CHECK_NEAR(reference_reach(solved.reference), 20.35763698940472503772, 1e-7);
    CHECK(firings->count > 40, "only %zu bounces", firings->count);
    CHECK_NEAR(firings->items[0].t.hi, 3.621116987949488646733, 1e-14);
    CHECK_NEAR(firings->items[2].t.hi, 9.646264188473373747488, 1e-14);
    CHECK_NEAR(firings->items[9].t.hi, 18.11129930018284651562, 1e-14);
    CHECK_NEAR(firings->items[39].t.hi, 20.35485615803748147508, 1e-14);
    solved_free(&solved);

    /* One hose fills two leaking tanks, and turns to whichever is empty. */
    solved = solve("[equations]\na' = 3*u - 2\nb' = 1 - 3*u\n[parameters]\nu = 1\n"
                   "[initial]\na = 1\nb = 1\n[event to_a]\nwhen = a < 0\nset.u = 1\n"
                   "[event to_b]\nwhen = b < 0\nset.u = 0\n",
                   "3");
    assert_int_equal(reference_end(solved.reference), REFERENCE_PILES_UP);
    CHECK_NEAR(reference_end_time(solved.reference), 2, 1e-13);
    solved_free(&solved);
}

static void ends_where_an_event_would_fire_for_ever_at_one_instant(void **state)
{
    (void)state;
    const char *const systems[] = {
        BALL("9.81/2", "0", "0", "down"),
        HELD("1 - 2*u") "[event off]\nwhen = y > 1\nset.u = 1\n[event on]\nwhen = y < 1\nset.u = "
                        "0\n",
    };
    for (size_t i = 0; i < COUNT_OF(systems); i++) {
        Solved solved = solve(systems[i], "3");
        assert_int_equal(reference_end(solved.reference), REFERENCE_PILES_UP);
        CHECK_NEAR(reference_end_time(solved.reference), 1, 1e-15);
        solved_free(&solved);
    }
}

static void fires_once_on_each_crossing(void **state)
{
    (void)state;
    check_count(BALL("0", "9.81", "1", "both"), "9", 4);
    check_count(BALL("0", "9.81", "1", "down"), "10", 5); /* the last at the very end */
    check_count(BALL("0", "-9.81", "1", "down"), "1", 1);
    check_count(OSCILLATOR("-x") "[event e]\nwhen = x - 1 + 1e-20\n", "10", 4);
    check_count(OSCILLATOR("-x") "[event e]\nwhen = x - 1\n", "10", 0);
    check_count(OSCILLATOR("-x") "[event e]\nwhen = x\ndirection = up\nafter = 7\n", "20", 2);
    check_count(OSCILLATOR("-x") "[event e]\nwhen = (t - 1)^3\n", "3", 1);
    check_count(OSCILLATOR("-x") "[event e]\nwhen = abs(x) - 1/2\n", "2*pi", 4);
    check_count(OSCILLATOR("-x") "[event e]\nwhen = sin(100*t)\n", "1", 31);
}

static void follows_a_motion_that_dies_away(void **state)
{
    (void)state;
    check_count(OSCILLATOR("-2*x - 2*x'") "[event e]\nwhen = x\n", "100", 31);
    check_count("[equations]\ny' = -y\n[initial]\ny = 1\n[event e]\nwhen = y\nstop = yes\n", "200",
                0);
}

static void holds_parameters_between_ticks(void **state)
{
    (void)state;
    /* Sampled feedback is Euler's method. */
    check_taylor_ends_at(HELD("u") "[event e]\nevery = 1/5000\nset.u = 1 - y\n", "1",
                         "1 - (1 - 1/5000)^5000");
    check_taylor_ends_at(HELD("t^u") "[event e]\nevery = 5\nafter = 1\nset.u = 1/2\n", "4", "17/3");
    /* Its first terms are all 0, which is no reason to cut the series short. */
    check_taylor_ends_at(HELD("t^12") "[event e]\nevery = 1/2\nset.u = 1\n", "1", "1/13");
    Solved solved =
        solve(HELD("u") "[event e]\nevery = 0.1\nset.u = u + 1\nset.y = y + u\n", "0.3");
    double u, y;
    assert_int_equal(firings_of(&solved)->count, 4);
    reference_parameters(solved.reference, firings_until(firings_of(&solved), 0.15), &u);
    assert_true(u == 2);
    reference_at(solved.reference, 0.3, &y);
    CHECK_NEAR(y, 6.6, 1e-14);
    solved_free(&solved);
}

static void acts_in_the_order_of_the_file_at_one_instant(void **state)
{
    (void)state;
    const char *system = HELD("u") "[event a]\nevery = 0.1\nafter = 0.3\nset.u = u + 1\n"
                                   "[event b]\nwhen = sin(t) - sin(0.3)\nset.u = 2*u\n"
                                   "[event c]\nevery = 0.3\nset.u = u^3\n";
    check_taylor_ends_at(system, "0.35", "8*0.05");
    /* A set that carries a trigger across 0 is no crossing. */
    check_taylor_ends_at(HELD("1") "[event e]\nwhen = y - 1\nset.y = 0\n", "3.5", "1/2");
}

static void passes_a_blow_through_bodies_that_touch(void **state)
{
    (void)state;
    check_taylor_ends_at("[equations]\nc'' = 0\nb'' = 0\na'' = 0\n"
                         "[initial]\na = -1/3\na' = 1\nb = 0\nb' = 0\nc = 0\nc' = 0\n"
                         "[event bc]\nwhen = b > c\nset.b' = c'\nset.c' = b'\n"
                         "[event ab]\nwhen = a > b\nset.a' = b'\nset.b' = a'\n",
                         "1", "2/3");
}

static void stops_where_an_event_says(void **state)
{
    (void)state;
    Solved solved = solve(OSCILLATOR("-x") "[event e]\nwhen = x < -1/2\nstop = yes\n", "100");
    assert_true(reference_known(solved.reference) && reference_stops(solved.reference));
    CHECK_NEAR(reference_reach(solved.reference), 7 * M_PI / 6, 1e-15);
    CHECK_NEAR(solved_distance(&solved, 1, "-sqrt(3)/2"), 0, 1e-20);
    solved_free(&solved);

    solved = solve(
        "[equations]\nh' = -sqrt(h)\n[initial]\nh = 1\n[event e]\nwhen = h\nstop = yes\n", "5");
    CHECK_NEAR(reference_reach(solved.reference), 2, 1e-12);
    solved_free(&solved);
}

static void is_unchanged_by_events_that_only_record(void **state)
{
    (void)state;
    Solved plain = solve(LORENZ, "5"), recorded = solve(LORENZ "[event e]\nwhen = z - 27\n", "5");
    assert_memory_equal(reference_final(plain.reference), reference_final(recorded.reference),
                        3 * sizeof(Wide));
    assert_true(firings_of(&recorded)->count > 5);
    solved_free(&plain);
    solved_free(&recorded);
}

/* The set is the logistic map at 4, whose iterates from sin(1)^2 are sin(2^n)^2. */
static void raises_its_precision_for_a_chaotic_map(void **state)
{
    (void)state;
    check_taylor_ends_at("[equations]\ny' = 0\n[initial]\ny = sin(1)^2\n"
                         "[event e]\nwhen = cos(pi*t)\nset.y = 4*y*(1 - y)\n",
                         "100", "sin(2^100)^2");
}

/* Each of the 180,000 ticks costs a step, and the budget has fewer. Whether the clock or the budget
 * ends the pass, no time limit would bring it to the end. */
static void does_not_ask_for_time_that_would_not_help(void **state)
{
    (void)state;
    Solved solved = solved_new("[parameters]\nu = 0\n[equations]\nx'' = u - x\n"
                               "[initial]\nx = 1\nx' = 0\n"
                               "[event e]\nevery = 0.001\nset.u = -x'/100\n",
                               NULL, (ReferenceRequest){.duration = "180", .time_limit = 1});
    const char *note = reference_note(solved.reference);
    assert_false(reference_known(solved.reference));
    assert_non_null(strstr(note, "out of steps"));
    assert_null(strstr(note, "raise time_limit"));
    solved_free(&solved);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(gives_both_sides_of_a_bounce),
        cmocka_unit_test(ends_where_bounces_pile_up),
        cmocka_unit_test(ends_where_an_event_would_fire_for_ever_at_one_instant),
        cmocka_unit_test(fires_once_on_each_crossing),
        cmocka_unit_test(follows_a_motion_that_dies_away),
        cmocka_unit_test(holds_parameters_between_ticks),
        cmocka_unit_test(acts_in_the_order_of_the_file_at_one_instant),
        cmocka_unit_test(passes_a_blow_through_bodies_that_touch),
        cmocka_unit_test(stops_where_an_event_says),
        cmocka_unit_test(is_unchanged_by_events_that_only_record),
        cmocka_unit_test(raises_its_precision_for_a_chaotic_map),
        cmocka_unit_test(does_not_ask_for_time_that_would_not_help),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
