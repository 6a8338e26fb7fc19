#include "support/check.h"

#include <string.h>

#include "backend/formulation.h"
#include "base/memory.h"
#include "support/trial.h"

/* More members than lanes, so that some wait for one. */
enum { MEMBERS = 43, WIDTH = 3, DIM = 2, MOST_FIRINGS = 8 };

/* Each has one parameter and two states. */
#define SYSTEM(rest) "[parameters]\nk = 1\n[initial]\nx = 1\nx' = 0\n[equations]\nx'' = " rest "\n"

typedef struct {
    size_t count;
    double rows[MOST_FIRINGS][ROW_STATE + DIM];
} Firings;

typedef struct {
    double values[MEMBERS][WIDTH], final[MEMBERS][DIM], changes[MEMBERS];
    RunStatus status[MEMBERS];
    Firings firings[MEMBERS];
    Outcome total;
} Ensemble;

/* The same method in lanes, and then one by one. */
typedef struct {
    Trial *trials[2];
    Ensemble results[2];
    Problem problem;
} Twins;

static Twins *twins_new(const char *system, const char *method, Scheme scheme, double tolerance)
{
    Twins *twins = allocate(1, sizeof *twins);
    scheme.adaptive = true;
    scheme.method = method_find(method);
    for (int i = 0; i < 2; i++) {
        scheme.lanes = i == 0;
        twins->trials[i] = trial_new(system, NULL, scheme);
        assert_int_equal(formulation_of(&scheme, twins->trials[i]->system, 2).member_lanes, i == 0);
    }
    assert_int_equal(twins->trials[0]->system->quantity_count, 1);
    twins->problem = trial_problem(twins->trials[0], 5, tolerance);
    for (int m = 0; m < MEMBERS; m++) /* out of order, so that neighbours end far apart */
        memcpy(twins->results[0].values[m], (double[]){1 + m * 8 % MEMBERS, 1 + 0.07 * m, 0},
               sizeof(double[WIDTH]));
    return twins;
}

static void twins_free(Twins *twins)
{
    trial_free(twins->trials[0]);
    trial_free(twins->trials[1]);
    free(twins);
}

static void ignore_rows(void *context, const double *rows, size_t count)
{
    (void)context, (void)rows, (void)count;
}

static void keep_firing(void *context, size_t event, const double *row)
{
    Firings *firings = context;
    (void)event;
    assert_true(firings->count < MOST_FIRINGS);
    memcpy(firings->rows[firings->count++], row, sizeof *firings->rows);
}

static void run_one(Twins *twins, int which)
{
    Ensemble *out = &twins->results[which];
    Observer observers[MEMBERS];
    memset(out->firings, 0, sizeof out->firings);
    for (int m = 0; m < MEMBERS; m++)
        observers[m] = (Observer){ignore_rows, out->firings + m, keep_firing};
    const Trial *trial = twins->trials[which];
    Members members = {MEMBERS,      *twins->results[0].values,
                       *out->final,  out->status,
                       out->changes, trial->system->event_count ? observers : NULL};
    stepper_run_members(trial->stepper, &twins->problem, &members, &out->total);
}

/* Gives the number of members that are ok. */
static int run_alike(Twins *twins)
{
    run_one(twins, 0);
    run_one(twins, 1);
    const Ensemble *lanes = twins->results, *alone = lanes + 1;
    assert_memory_equal(lanes->status, alone->status, sizeof alone->status);
    assert_memory_equal(lanes->final, alone->final, sizeof alone->final);
    assert_memory_equal(lanes->changes, alone->changes, sizeof alone->changes);
    assert_memory_equal(lanes->firings, alone->firings, sizeof alone->firings);
    assert_int_equal(lanes->total.counts.steps, alone->total.counts.steps);
    assert_int_equal(lanes->total.counts.rejected, alone->total.counts.rejected);
    assert_int_equal(lanes->total.counts.evaluations, alone->total.counts.evaluations);
    assert_string_equal(lanes->total.note, alone->total.note);
    int ok = 0;
    for (int m = 0; m < MEMBERS; m++)
        ok += lanes->status[m] == RUN_OK;
    return ok;
}

static void a_member_takes_the_steps_of_its_single_run(void **state)
{
    (void)state;
    static const char *const pairs[] = {"dopri5", "dop853", "dprkn12"};
    for (size_t i = 0; i < COUNT_OF(pairs); i++) {
        Twins *twins = twins_new(SYSTEM("cos(t) - k*sin(x)\n[event strobe]\nevery = 1.1"), pairs[i],
                                 (Scheme){.compensated = i == 0}, 1e-6);
        assert_int_equal(run_alike(twins), MEMBERS);
        assert_true(twins->results[0].total.counts.rejected > 0);
        assert_int_equal(twins->results[0].firings[MEMBERS - 1].count, 5);

        twins->problem.step_limit = (uint64_t)twins->results[0].total.counts.steps / MEMBERS;
        assert_in_range(run_alike(twins), 1, MEMBERS - 1);
        twins->problem.step_limit = 0;

        twins->problem.max_step = 0.03;
        assert_int_equal(run_alike(twins), MEMBERS);
        assert_true(twins->results[0].total.counts.steps > MEMBERS * 5 / 0.03);

        twins->problem.tolerance = 1e-17;
        assert_int_equal(run_alike(twins), 0);
        twins_free(twins);
    }
}

/* A member with k < 0 falls into the pole at x = 0. A loose tolerance steps over it, and a tight
 * one shrinks the step to nothing. */
static void members_that_fail_end_as_they_do_alone(void **state)
{
    (void)state;
    Twins *twins = twins_new(SYSTEM("k/x"), "tsit5", (Scheme){0}, 0.01);
    for (int m = 2; m < MEMBERS; m += 3)
        twins->results[0].values[m][0] *= -1;
    twins->results[0].values[3][2] = 1e305;
    twins->results[0].values[7][1] = NAN;
    assert_int_equal(run_alike(twins), MEMBERS - MEMBERS / 3 - 2);
    CHECK_CONTAINS(twins->results[0].total.note, "singularity");
    twins->problem.tolerance = twins->problem.abs_tolerance = 1e-9;
    assert_int_equal(run_alike(twins), MEMBERS - MEMBERS / 3 - 2);
    twins_free(twins);
}

static void a_member_that_crawls_holds_up_no_other(void **state)
{
    (void)state;
    Twins *twins = twins_new(SYSTEM("-k*x"), "dopri5", (Scheme){0}, 1e-6);
    twins->results[0].values[1][0] = 1e24;
    assert_int_equal(run_alike(twins), MEMBERS - 1);
    CHECK_CONTAINS(twins->results[0].total.note, "too small ever to finish");

    twins->results[0].values[1][0] = 1e16; /* it would take some 2e9 steps */
    twins->problem.time_limit = 0.3;
    run_one(twins, 0);
    for (int m = 0; m < MEMBERS; m++)
        assert_int_equal(twins->results[0].status[m], m == 1 ? RUN_TIMED_OUT : RUN_OK);

    for (int m = 0; m < MEMBERS; m++)
        twins->results[0].values[m][0] = 1e16;
    twins->problem.time_limit = 0.01;
    run_one(twins, 0);
    for (int m = 0; m < MEMBERS; m++)
        assert_int_equal(twins->results[0].status[m], RUN_TIMED_OUT);
    twins_free(twins);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_member_takes_the_steps_of_its_single_run),
        cmocka_unit_test(members_that_fail_end_as_they_do_alone),
        cmocka_unit_test(a_member_that_crawls_holds_up_no_other),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
