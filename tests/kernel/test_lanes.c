#include "support/check.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "backend/toolchain.h"
#include "base/memory.h"
#include "base/process.h"
#include "support/trial.h"

enum { MEMBERS = 19, WILD_MEMBER = 5, ADAPTIVE_PAIR = 7 };

static const struct {
    const char *system, *method;
} pairs[] = {
    {"driven", "rk4"},   {"simple", "gauss16"},      {"double", "gauss16"}, {"double", "verlet"},
    {"simple", "pefrl"}, {"slack-spring", "dopri5"}, {"simple", "gauss8"},  {"simple", "tsit5"},
};

typedef struct {
    double values[MEMBERS * TRIAL_SYMBOLS], final[MEMBERS * TRIAL_SYMBOLS], energy_change[MEMBERS];
    RunStatus status[MEMBERS];
    Outcome total;
} Ensemble;

static void run_ensemble(Ensemble *out, size_t pair, bool lanes)
{
    Scheme scheme = {.lanes = lanes, .adaptive = pair == ADAPTIVE_PAIR};
    Trial *trial = trial_new(pairs[pair].system, pairs[pair].method, scheme);
    size_t width = trial->system->parameter_count + trial->system->dim;
    *out = (Ensemble){0};
    for (size_t i = 0; i < MEMBERS * width; i++) {
        size_t member = i / width;
        out->values[i] = trial->values[i % width].hi + 0.01 * (double)member;
    }
    out->values[(WILD_MEMBER + 1) * width - 1] = 1e305;
    Problem problem = trial_problem(trial, 2.01, scheme.adaptive ? 1e-13 : 0.02);
    Members members = {MEMBERS, out->values, out->final, out->status, out->energy_change, NULL};
    stepper_run_members(trial->stepper, &problem, &members, &out->total);
    trial_free(trial);
}

static void a_member_gets_the_bits_of_a_single_run_whatever_its_neighbours(void **state)
{
    (void)state;
    static Ensemble together, alone;
    for (size_t pair = 0; pair < COUNT_OF(pairs); pair++) {
        run_ensemble(&together, pair, true);
        run_ensemble(&alone, pair, false);
        for (int member = 0; member < MEMBERS; member++)
            CHECK((together.status[member] == RUN_OK) == (member != WILD_MEMBER),
                  "%s on %s: member %d is %s", pairs[pair].method, pairs[pair].system, member,
                  run_status_name(together.status[member]));
        assert_memory_equal(together.final, alone.final, sizeof alone.final);
        assert_memory_equal(together.energy_change, alone.energy_change,
                            sizeof alone.energy_change);
    }
}

/* The frequency changes twice along the members, so that some packs share their forcing and some do
 * not. In the second system the rates use its product with t again, and in the third they share a
 * reciprocal. */
static void members_that_share_their_forcing_keep_their_bits(void **state)
{
    (void)state;
    enum { COUNT = 45, WIDTH = 4 };
    static const char apart[] = "F*sin(w*t + 1) - sin(x) + cos(w*t + 1)/exp(t)";
    static const struct {
        const char *rate, *method;
    } cases[] = {
        {apart, "rk4"},
        {apart, "dprkn12"},
        {apart, "gauss8"},
        {"F*sin(w*t) - sin(x - w*t)", "dop853"},
        {"sin(w*t) - sin(x/(2 + x^2)) + cos(F/(2 + x^2)) - sin(w/(2 + x^2))", "rk4"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        char *text = string_printf("[parameters]\nF = 1\nw = 1\n[equations]\nx'' = %s\n"
                                   "[initial]\nx = 1\nx' = 0\n",
                                   cases[i].rate);
        double values[COUNT][WIDTH], final[2][COUNT][2];
        RunStatus status[COUNT];
        for (int m = 0; m < COUNT; m++)
            memcpy(values[m], (double[]){0.1 * m, 0.7 + (m > 15) + (m > 26), 1, 0}, sizeof *values);
        for (int lanes = 0; lanes < 2; lanes++) {
            Trial *trial = trial_new(text, cases[i].method, (Scheme){.lanes = lanes});
            Problem problem = trial_problem(trial, 3.01, 0.05);
            Members members = {COUNT, *values, *final[lanes], status, NULL, NULL};
            Outcome total;
            stepper_run_members(trial->stepper, &problem, &members, &total);
            assert_int_equal(total.status, RUN_OK);
            trial_free(trial);
        }
        assert_memory_equal(final[0], final[1], sizeof *final);
        free(text);
    }
}

/* The toolchain is read once, so each width needs a process of its own. */
static int print_states(void)
{
    static Ensemble ensemble;
    const Toolchain *toolchain = NULL;
    Error err = {0};
    CHECK_OK(toolchain_get(&toolchain, &err), &err);
    printf("%d bytes, FMA %d:", toolchain->vector_bytes, toolchain->fma);
    static const size_t chosen[] = {0, 1, ADAPTIVE_PAIR, 1, 2}; /* members in lanes, then stages */
    for (size_t i = 0; i < COUNT_OF(chosen); i++) {
        run_ensemble(&ensemble, chosen[i], i < 3);
        for (int j = 0; j < 8; j++)
            printf(" %a", ensemble.final[j]);
    }
    Trial *trial = trial_new("double", "gauss16-adaptive", (Scheme){.adaptive = true});
    assert_int_equal(trial_run(trial, 2, 1e-13), RUN_OK);
    for (int j = 0; j < 4; j++)
        printf(" %a", trial->final[j].hi);
    trial_free(trial);
    return 0;
}

static const char *program;

static char *states_with(const char *flags)
{
    const char *given = getenv("PENDULAB_CFLAGS");
    char *setting = string_printf("PENDULAB_CFLAGS=%s%s", given ? given : "", flags);
    Text output = {0};
    CHECK(process_run((const char *[]){"env", setting, program, "--print", NULL}, NULL, &output) ==
              0,
          "%s", text_get(&output));
    free(setting);
    return text_take(&output);
}

static void narrower_vectors_give_the_same_bits(void **state)
{
    (void)state;
#ifdef __x86_64__
    char *widest = states_with(""), *avx2 = states_with(" -mno-avx512f");
    char *narrowest = states_with(" -mno-avx2"), *sse2 = states_with(" -march=x86-64");
    CHECK_CONTAINS(narrowest, "16 bytes");
    assert_string_equal(strchr(widest, ','), strchr(avx2, ','));
    assert_string_equal(strchr(widest, ','), strchr(narrowest, ','));
    /* Without FMA the roundings differ, but nothing more. */
    CHECK_CONTAINS(sse2, "16 bytes, FMA 0");
    char *fused = strchr(widest, ':') + 1, *unfused = strchr(sse2, ':') + 1;
    for (int i = 0; i < 44; i++) {
        double expected = strtod(fused, &fused), value = strtod(unfused, &unfused);
        CHECK_NEAR(value, expected, 1e-11);
    }
    free(widest);
    free(avx2);
    free(narrowest);
    free(sse2);
#else
    skip();
#endif
}

int main(int argc, char **argv)
{
    program = argv[0];
    if (argc > 1)
        return print_states();
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_member_gets_the_bits_of_a_single_run_whatever_its_neighbours),
        cmocka_unit_test(members_that_share_their_forcing_keep_their_bits),
        cmocka_unit_test(narrower_vectors_give_the_same_bits),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
