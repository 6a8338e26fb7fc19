/* One-sided constraints on the true motion, against closed forms. */
#include "support/check.h"

#include <string.h>

#include "support/solved.h"

#define POINT(potential, constraints, x, y, vx, vy)                                            \
    "[lagrangian]\ncoordinates = x, y\nkinetic = (x'^2 + y'^2)/2\npotential = " potential      \
    "\n[constraints]\n" constraints "\n[initial]\nx = " x "\ny = " y "\nx' = " vx "\ny' = " vy \
    "\n"

/* Two masses on a line, of 1 and 3. */
#define PAIR(constraints, a, b, va, vb)                                                          \
    "[lagrangian]\ncoordinates = a, b\nkinetic = (a'^2 + 3*b'^2)/2\n[constraints]\n" constraints \
    "\n[initial]\na = " a "\nb = " b "\na' = " va "\nb' = " vb "\n"

/* Three equal masses on a line, of which the first runs at the others. */
#define CRADLE(constraints)                                                                   \
    "[lagrangian]\ncoordinates = a, b, c\nkinetic = (a'^2 + b'^2 + c'^2)/2\n[constraints]\n"  \
    "left = a <= b\nleft.restitution = 1\n" constraints "\n[initial]\na = -1\nb = 0\nc = 0\n" \
    "a' = 1\nb' = 0\nc' = 0\n"

static Solved solve(const char *system, const char *duration)
{
    Solved solved = solved_new(system, NULL, (ReferenceRequest){.duration = duration});
    CHECK(reference_known(solved.reference), "%s%s", system, reference_note(solved.reference));
    return solved;
}

/* The time of an event's firing number `count`, from 1, or of its last for 0; else NaN. */
static double fired_at(const Solved *solved, const char *name, size_t count)
{
    const TrueFirings *firings = reference_firings(solved->reference);
    double last = NAN;
    for (size_t i = 0, seen = 0; i < firings->count; i++)
        if (strcmp(solved->system->events[firings->items[i].event].name, name) == 0) {
            last = firings->items[i].t.hi;
            if (++seen == count)
                return last;
        }
    return count == 0 ? last : NAN;
}

/* The times are partial sums of a geometric series. */
static void a_ball_comes_to_rest_at_the_right_time(void **state)
{
    (void)state;
    const char *const balls[] = {
        POINT("9.81*y", "floor = y >= 0\nfloor.restitution = 0.8", "0", "10", "0", "15"),
        POINT("9.81*y", "floor = 3*y > 300\nfloor.restitution = 0.8", "0", "110", "2", "15")};
    for (size_t i = 0; i < 2; i++) {
        Solved solved = solve(balls[i], "25");
        CHECK_NEAR(fired_at(&solved, "floor_hit", 1), 3.621116987949488646733, 1e-14);
        CHECK_NEAR(fired_at(&solved, "floor_hit", 3), 9.646264188473373747488, 1e-14);
        CHECK_NEAR(fired_at(&solved, "floor_hit", 40), 20.35485615803748147508, 1e-13);
        CHECK_NEAR(fired_at(&solved, "floor_hit", 0), 20.35763698940472503772, 1e-12);
        CHECK_NEAR(reference_final(solved.reference)[1].hi, 100.0 * i, 1e-18);
        CHECK_NEAR(reference_final(solved.reference)[3].hi, 0, 1e-18);
        solved_free(&solved);
    }
}

/* It goes slack at y = 1/3 with the speed sqrt(g/3), and is taut again after 4 v sin(a)/g, at the
 * angle 3a from the top, where cos(a) = 1/3. */
static void a_string_goes_slack_and_snaps_taut(void **state)
{
    (void)state;
    const char *const strings[] = {
        POINT("9.81*y", "string = x^2 + y^2 <= 1", "0", "-1", "sqrt(3*9.81)", "0"),
        POINT("9.81*y", "string = 2 >= 2*hypot(x, y)", "0", "-1", "sqrt(3*9.81)", "0")};
    for (size_t i = 0; i < 2; i++) {
        Solved solved = solve(strings[i], "5");
        double slack = fired_at(&solved, "string_release", 0), at[4];
        double taut = fired_at(&solved, "string_hit", 0);
        reference_at(solved.reference, slack, at);
        CHECK_NEAR(at[1], 1.0 / 3, 1e-14);
        CHECK_NEAR(taut - slack, 4 * sqrt(9.81 / 3) * sqrt(8.0 / 9) / 9.81, 1e-14);
        reference_at(solved.reference, taut, at);
        CHECK_NEAR(at[0], 0.52378280087892, 1e-13);
        CHECK_NEAR(at[1], -23.0 / 27, 1e-14);
        CHECK_NEAR(solved_energy(&solved, 5), -3.2607796067673, 1e-12);
        solved_free(&solved);
    }
}

static const struct {
    const char *what, *system, *duration, *final[6];
} motions[] = {
    {"momentum is kept, and half the closing speed",
     PAIR("gap = a <= b\ngap.restitution = 1/2", "0", "1", "1", "0"),
     "2",
     {"7/8", "11/8", "-1/8", "3/8"}},
    {"a moving wall adds twice its speed",
     PAIR("wall = a >= 2*t\nwall.restitution = 1", "3", "0", "-1", "0"),
     "2",
     {"7", "0", "5", "0"}},
    {"a start into the wall hits at once",
     PAIR("wall = a >= 0\nwall.restitution = 1/2", "0", "0", "-2", "0"),
     "1",
     {"1", "0", "1", "0"}},
    {"a start that is pulled off lets go",
     POINT("-2*y", "floor = y >= 0", "0", "0", "1", "0"),
     "1",
     {"1", "1", "1", "2"}},
    {"a start that is pressed on stays",
     POINT("2*y", "floor = y >= 0\nfloor.restitution = 1", "0", "0", "1", "0"),
     "1",
     {"1", "0", "1", "0"}},
    {"a floor that sinks faster than a fall lets go",
     POINT("6*y", "floor = y >= -t^3", "0", "0", "0", "0"),
     "2",
     {"0", "-7", "0", "-9"}},
    {"so does one that a growing force lifts a body from",
     POINT("6*(1 - t)*y", "floor = y^2 >= 10^4", "0", "100", "0", "0"),
     "2",
     {"0", "101", "0", "3"}},
    {"a rod carries an impact",
     CRADLE("rod = c - b"),
     "2",
     {"-1/3", "2/3", "2/3", "-1/3", "2/3", "2/3"}},
    {"a floor takes its share of the impact on a slanting wall",
     POINT("y", "floor = y >= 0\nwall = x + y <= 1\nwall.restitution = 1/2", "0", "0", "1", "0"),
     "2",
     {"1/2", "0", "-1/2", "0"}},
    {"but it does not hold back a body that a ramp throws up",
     POINT("y/4", "floor = y >= 0\nramp = y >= x - 1", "0", "0", "1", "0"),
     "2",
     {"1 + 1/2 - 1/16", "1/2 - 1/16", "3/8", "3/8"}},
    {"both walls of a corner are hit at once",
     POINT("0", "p = x >= 0\nq = y >= 0\np.restitution = 1\nq.restitution = 1/2", "1", "2", "-1",
           "-2"),
     "2",
     {"1", "1", "1", "1"}},
    {"of two contacts that both pull, one holds once the other has let go",
     POINT("-x/4 + y", "p = y >= 0\nq = y >= -x/100", "0", "0", "0", "0"),
     "2",
     {"1/2", "0", "1/2", "0"}},
    {"a kick lifts a body off the floor",
     POINT("2*y", "floor = y >= 0", "0", "0", "0", "0") "[event kick]\nwhen = t - 1\nset.y' = 3\n",
     "2",
     {"0", "2", "0", "1"}},
    {"and a rod takes its share of one",
     PAIR("rod = a - b", "0", "0", "0", "0") "[event kick]\nwhen = t - 1\nset.a' = 4\n",
     "2",
     {"1", "1", "1", "1"}},
    {"a rod that falls on one end, and then on the other, comes to lie flat",
     "[lagrangian]\ncoordinates = y, theta\nkinetic = (y'^2 + theta'^2/2)/2\npotential = 10*y\n"
     "[constraints]\na = y >= sin(theta)\nb = y >= -sin(theta)\na.restitution = 0.4\n"
     "b.restitution = 0.4\n[initial]\ny = 1\ntheta = 0.5\ny' = 0\ntheta' = 0\n",
     "3",
     {"0", "0", "0", "0"}},
    {"a string is slack at its pivot",
     POINT("2*y", "string = hypot(x, y) <= 1", "0", "0", "0", "0"),
     "2",
     {"0", "-1", "0", "0"}},
};

static void motions_end_as_mechanics_says(void **state)
{
    (void)state;
    for (size_t m = 0; m < sizeof motions / sizeof *motions; m++) {
        Solved solved = solve(motions[m].system, motions[m].duration);
        for (size_t i = 0; i < solved.system->dim; i++)
            CHECK(solved_distance(&solved, i, motions[m].final[i]) < 1e-15,
                  "%s: state %zu is %.17g", motions[m].what, i,
                  reference_final(solved.reference)[i].hi);
        solved_free(&solved);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_ball_comes_to_rest_at_the_right_time),
        cmocka_unit_test(a_string_goes_slack_and_snaps_taut),
        cmocka_unit_test(motions_end_as_mechanics_says),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
