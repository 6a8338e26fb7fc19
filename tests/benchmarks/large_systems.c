/* The CPU time from a system's text to a loaded kernel, with the compiler's, as the system grows.
 */
#include "support/check.h"

#include <stdio.h>
#include <sys/resource.h>

#include "backend/stepper.h"
#include "base/files.h"
#include "base/memory.h"
#include "support/systems.h"

enum { ROUNDS = 2, GROWTH = 10 };
static const double MOST_RATIO = 12;

static const struct {
    const char *name;
    int size; /* the smaller N */
    const char *text;
} lattices[] = {
    {"hardening springs, 100 and 1,000 states", 50,
     "b = 0.7\n[indices]\ni = 1..N\n[definitions]\nx[0] = 0\nx[N + 1] = 0\n[equations]\n"
     "x[i]'' = x[i + 1] - 2*x[i] + x[i - 1] + b*((x[i + 1] - x[i])^3 - (x[i] - x[i - 1])^3)\n"
     "[initial]\nx[i] = sin(i)/3\nx[i]' = 0\n"},
    {"coupled pendulums, 40 and 400 states", 20,
     "m[i] = 1 + 1/i\n[indices]\ni = 1..N\n[definitions]\nx[0] = 0\n[lagrangian]\n"
     "coordinates = x[i]\nkinetic = sum(i, m[i]*x[i]'^2/2)\n"
     "potential = sum(i, (x[i] - x[i - 1])^2/2 - m[i]*cos(x[i]))\n"
     "[initial]\nx[i] = sin(i)/3\nx[i]' = 0\n"},
};

static const struct {
    const char *method;
    bool adaptive;
} families[] = {{"rk4", false},    {"yoshida6", false},  {"gauss8", false},
                {"dop853", true},  {"dprkn12", true},    {"gauss16-adaptive", true},
                {"taylor", true},  {"trapezoid", false}, {"radau5", true},
                {"rodas5p", true}, {"gsl-msbdf", true}};

static double cpu_seconds(void)
{
    struct rusage own, compiler;
    getrusage(RUSAGE_SELF, &own);
    getrusage(RUSAGE_CHILDREN, &compiler);
    return (double)(own.ru_utime.tv_sec + compiler.ru_utime.tv_sec) +
           1e-6 * (double)(own.ru_utime.tv_usec + compiler.ru_utime.tv_usec);
}

static double seconds_to_load(const char *text, const char *method, bool adaptive)
{
    remove_tree(cache_folder());
    Error err = {0};
    double start = cpu_seconds();
    System *system = system_of(text);
    Stepper *stepper =
        stepper_new(system, &(Scheme){.method = method_find(method), .adaptive = adaptive});
    CHECK_OK(stepper_load(stepper, &err), &err);
    double seconds = cpu_seconds() - start;
    stepper_free(stepper);
    system_free(system);
    return seconds;
}

/* Prints the two times, and gives their ratio. */
static double growth_of(char *const texts[2], const char *method, bool adaptive)
{
    double best[2] = {INFINITY, INFINITY};
    for (int round = 0; round < 2 * ROUNDS; round++)
        best[round % 2] =
            fmin(best[round % 2], seconds_to_load(texts[round % 2], method, adaptive));
    printf("  %-18s %5.2f s %5.2f s %5.1f\n", method, best[0], best[1], best[1] / best[0]);
    return best[1] / best[0];
}

static void ten_times_the_states_take_at_most_twelve_times_as_long(void **state)
{
    (void)state;
    double worst = 0;
    for (size_t s = 0; s < COUNT_OF(lattices); s++) {
        char *texts[2];
        for (int k = 0; k < 2; k++)
            texts[k] = string_printf("[parameters]\nN = %d\n%s",
                                     lattices[s].size * (k ? GROWTH : 1), lattices[s].text);
        printf("%s\n", lattices[s].name);
        for (size_t f = 0; f < COUNT_OF(families); f++)
            worst = fmax(worst, growth_of(texts, families[f].method, families[f].adaptive));
        free(texts[0]);
        free(texts[1]);
    }
    printf("the worst ratio: %.1f (target: at most %g)\n", worst, MOST_RATIO);
    assert_true(worst <= MOST_RATIO);
}

/* Its operations grow as the cube of its links. */
static void a_long_rigid_chain_does_too(void **state)
{
    (void)state;
    char *texts[] = {chain_text(2), chain_text(2 * GROWTH)};
    printf("a rigid chain, 2 and 20 links\n");
    double worst = growth_of(texts, "rk4", false);
    worst = fmax(worst, growth_of(texts, "gauss8", false));
    worst = fmax(worst, growth_of(texts, "taylor", true));
    free(texts[0]);
    free(texts[1]);
    assert_true(worst <= MOST_RATIO);
}

int main(void)
{
    char *empty_cache = scratch_path("cache");
    setenv("XDG_CACHE_HOME", empty_cache, 1);
    setenv("CCACHE_DISABLE", "1", 1);
    free(empty_cache);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(ten_times_the_states_take_at_most_twelve_times_as_long),
        cmocka_unit_test(a_long_rigid_chain_does_too),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
