/* What deriving the equations from a Lagrangian costs: at run time, against the double pendulum
 * and five bodies written by hand, and before the run, for a chain of ten links. */
#include "support/check.h"

#include <stdio.h>

#include "base/clock.h"
#include "base/memory.h"
#include "support/systems.h"
#include "support/trial.h"

enum { ROUNDS = 41, LINKS = 10 };
static const double MOST_RATIO = 1.2, MOST_SECONDS = 5;

/* Cramer's rule with one division, and fused multiply-adds. The constants are variables, as the
 * derived equations' parameters are. ANGLES stands for one of two ways to the sines. */
static const char by_hand[] =
    "real total = 2, m2 = 1, g = 9.81, l1 = 1, l2 = 1, over_l1 = 1, over_l2 = 1, m1 = 1;\n"
    "#define fused scalar_muladd\n"
    "static inline __attribute__((always_inline))\n"
    "void slope(real t, const real *y, real *out)\n"
    "{\n"
    "    real s, c, s1, s2;\n"
    "    ANGLES;\n"
    "    real f1 = fused(m2 * l2 * y[3] * y[3], s, total * g * s1);\n"
    "    real f2 = fused(l1 * y[2] * y[2], s, -g * s2);\n"
    "    real inverse = 1 / fused(m2 * s, s, m1);\n"
    "    out[0] = y[2];\n"
    "    out[1] = y[3];\n"
    "    out[2] = fused(m2 * c, f2, f1) * -over_l1 * inverse;\n"
    "    out[3] = fused(c, f1, total * f2) * over_l2 * inverse;\n"
    "}\n";

static const char rk4[] = "void step(real t, real h, real y[DIM])\n"
                          "{\n"
                          "    real k1[DIM], k2[DIM], k3[DIM], k4[DIM], z[DIM];\n"
                          "    slope(t, y, k1);\n"
                          "    for (int i = 0; i < DIM; i++)\n"
                          "        z[i] = scalar_muladd(h / 2, k1[i], y[i]);\n"
                          "    slope(t + h / 2, z, k2);\n"
                          "    for (int i = 0; i < DIM; i++)\n"
                          "        z[i] = scalar_muladd(h / 2, k2[i], y[i]);\n"
                          "    slope(t + h / 2, z, k3);\n"
                          "    for (int i = 0; i < DIM; i++)\n"
                          "        z[i] = scalar_muladd(h, k3[i], y[i]);\n"
                          "    slope(t + h, z, k4);\n"
                          "    for (int i = 0; i < DIM; i++)\n"
                          "        y[i] += h / 6 * (k1[i] + 2 * (k2[i] + k3[i]) + k4[i]);\n"
                          "}\n";

/* All are a user's stepper around the same RK4, so they share the kernel's sine and flags. */
typedef struct {
    const char *name, *definition, *slope;
} Contender;

enum { MOST_CONTENDERS = 3 };

/* One root and one division for each pair. X(k, i) is the state of body i's coordinate k, and V its
 * velocity's. */
static const char bodies_by_hand[] =
    "real mass[] = {1, 2, 3, 4, 5};\n"
    "#define EVERY(i, from, to) _Pragma(\"GCC unroll 5\") for (int i = from; i < to; i++)\n"
    "static __attribute__((noinline)) void slope(real t, const real *y, real *out)\n"
    "{\n"
    "    real pull[3][5] = {0};\n"
    "    EVERY(i, 0, 5) EVERY(j, i + 1, 5) {\n"
    "        real d[3];\n"
    "        EVERY(k, 0, 3) d[k] = y[X(k, j)] - y[X(k, i)];\n"
    "        real square = scalar_muladd(d[2], d[2], scalar_muladd(d[1], d[1], d[0] * d[0]));\n"
    "        real inverse = 1 / (square * scalar_sqrt(square));\n"
    "        EVERY(k, 0, 3) {\n"
    "            pull[k][i] = scalar_muladd(mass[j] * inverse, d[k], pull[k][i]);\n"
    "            pull[k][j] = scalar_muladd(-(mass[i] * inverse), d[k], pull[k][j]);\n"
    "        }\n"
    "    }\n"
    "    EVERY(k, 0, 3) EVERY(i, 0, 5) out[X(k, i)] = y[V(k, i)], out[V(k, i)] = pull[k][i];\n"
    "}\n";

#define BODIES                                                                         \
    "[indices]\ni, j = 1..5\n[parameters]\nm[i] = i\n[definitions]\n"                  \
    "r[i, j] = sqrt((x[i] - x[j])^2 + (y[i] - y[j])^2 + (z[i] - z[j])^2)\n[initial]\n" \
    "x[i] = 3*i*sin(i)\ny[i] = 3*i*cos(i)\nz[i] = sin(3*i)\nx[i]' = 0\ny[i]' = 0\nz[i]' = 0\n"

static double seconds_per_evaluation(Trial *trial)
{
    const double duration = 2, dt = 2e-5;
    Problem problem = trial_problem(trial, duration, dt);
    stepper_run(trial->stepper, &problem, NULL, trial->final, &trial->outcome);
    CHECK(trial->outcome.status == RUN_OK, "%s", trial->outcome.note);
    return trial->outcome.seconds / (4 * (double)trial->outcome.counts.steps);
}

/* The first contender is the system's own right-hand side. */
static void race(const char *system, const Contender *contenders, int count)
{
    Method steppers[MOST_CONTENDERS];
    Trial *trials[MOST_CONTENDERS];
    char *sources[MOST_CONTENDERS];
    double best[MOST_CONTENDERS], best_by_hand = INFINITY;
    for (int i = 0; i < count; i++) {
        sources[i] = string_printf("%s\n%s%s", contenders[i].definition, contenders[i].slope, rk4);
        steppers[i] =
            (Method){.name = "own", .source = "own.c", .engine = ENGINE_USER_C, .data = sources[i]};
        trials[i] = trial_new(system, NULL, (Scheme){.method = &steppers[i]});
        best[i] = INFINITY;
    }
    for (int round = 0; round < ROUNDS; round++)
        for (int i = 0; i < count; i++)
            best[i] = fmin(best[i], seconds_per_evaluation(trials[i]));
    for (int i = count - 1; i >= 0; i--) {
        printf("%-22s %5.1f ns an evaluation\n", contenders[i].name, 1e9 * best[i]);
        for (size_t k = 0; k < trials[0]->system->dim; k++)
            CHECK_NEAR(trials[i]->final[k].hi, trials[0]->final[k].hi, 1e-10);
        if (i > 0)
            best_by_hand = fmin(best_by_hand, best[i]);
        trial_free(trials[i]);
        free(sources[i]);
    }
    double ratio = best[0] / best_by_hand;
    printf("derived / best by hand: %.2f (target: at most %g)\n", ratio, MOST_RATIO);
    assert_true(ratio <= MOST_RATIO);
}

static void the_derived_double_pendulum_is_as_fast_as_a_hand_written_one(void **state)
{
    (void)state;
    static const Contender contenders[] = {
        {"derived", "#define slope rhs", ""},
        {"by hand, three angles",
         "#define ANGLES scalar_sincos(y[0] - y[1], &s, &c); s1 = scalar_sin(y[0]); "
         "s2 = scalar_sin(y[1])",
         by_hand},
        {"by hand, two angles",
         "#define ANGLES real c1, c2; scalar_sincos(y[0], &s1, &c1); scalar_sincos(y[1], &s2, &c2);"
         " s = fused(s1, c2, -c1 * s2); c = fused(c1, c2, s1 * s2)",
         by_hand},
    };
    race("double", contenders, COUNT_OF(contenders));
}

static void five_bodies_are_too_however_they_are_typed(void **state)
{
    (void)state;
    static const Contender equations[] = {
        {"bodies, as equations", "#define slope rhs", ""},
        {"by hand", "#define X(k, i) (2 * (5 * k + i))\n#define V(k, i) (X(k, i) + 1)",
         bodies_by_hand}};
    race(BODIES "[equations]\nx[i]'' = sum(j, m[j]*(x[j] - x[i])/r[i, j]^3, j != i)\n"
                "y[i]'' = sum(j, m[j]*(y[j] - y[i])/r[i, j]^3, j != i)\n"
                "z[i]'' = sum(j, m[j]*(z[j] - z[i])/r[i, j]^3, j != i)\n",
         equations, COUNT_OF(equations));
    static const Contender lagrangian[] = {
        {"bodies, derived", "#define slope rhs", ""},
        {"by hand", "#define X(k, i) (5 * k + i)\n#define V(k, i) (X(k, i) + 15)", bodies_by_hand}};
    race(BODIES "[lagrangian]\ncoordinates = x[i], y[i], z[i]\n"
                "kinetic = sum(i, m[i]*(x[i]'^2 + y[i]'^2 + z[i]'^2)/2)\n"
                "potential = -sum(i, sum(j, m[i]*m[j]/r[i, j], j > i))\n",
         lagrangian, COUNT_OF(lagrangian));
}

static void a_chain_goes_from_text_to_a_running_kernel_in_seconds(void **state)
{
    (void)state;
    char *text = chain_text(LINKS);
    double start = clock_seconds();
    system_free(system_of(text));
    double derived = clock_seconds();
    Trial *trial = trial_new(text, "rk4", (Scheme){0});
    assert_int_equal(trial_run(trial, 1, 1e-3), RUN_OK);
    double seconds = clock_seconds() - derived;
    CHECK_NEAR(trial->energy_change, 0, 1e-4);
    printf(
        "%d links, text to 1000 RK4 steps: %.2f s, of which deriving %.3f s (target: under %g)\n",
        LINKS, seconds, derived - start, MOST_SECONDS);
    assert_true(seconds < MOST_SECONDS);
    trial_free(trial);
    free(text);
}

int main(void)
{
    char *empty_cache = scratch_path("cache");
    setenv("XDG_CACHE_HOME", empty_cache, 1);
    setenv("CCACHE_DISABLE", "1", 1);
    free(empty_cache);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_derived_double_pendulum_is_as_fast_as_a_hand_written_one),
        cmocka_unit_test(five_bodies_are_too_however_they_are_typed),
        cmocka_unit_test(a_chain_goes_from_text_to_a_running_kernel_in_seconds),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
