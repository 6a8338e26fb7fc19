/* The clock is noticed however dear a step is. Nothing here depends on the machine's speed: a
 * deadline has either passed or is never reached. */
#include "support/check.h"

#include "backend/gsl.h"
#include "backend/host.h"
#include "backend/stoppable.h"
#include "base/clock.h"
#include "support/trial.h"

static void pass_the_deadline(void *context, size_t row_count)
{
    (void)row_count;
    Host *host = context;
    if (host->job.rows[ROW_TIME] == 1e6)
        host->deadline = 0;
}

/* After a million cheap steps, the next could be dear ones. */
static void a_long_run_of_cheap_steps_still_looks_at_the_clock_often(void **state)
{
    (void)state;
    Trial *trial = trial_new("[equations]\ny' = 1\n[initial]\ny = 0\n", "euler", (Scheme){0});
    Problem problem = trial_problem(trial, 2e6, 1);
    Host host;
    host_prepare(&host, &problem, trial->stepper);
    host_start_clock(&host, clock_seconds());
    double row[ROW_VALUE(1, 1)];
    Job *job = &host.job;
    job->values = (const double *)trial->values;
    job->final = (double *)trial->final;
    job->rows = row;
    job->row_capacity = 1;
    job->flush = pass_the_deadline;
    trial->stepper->kernel->run(job);
    assert_int_equal(job->ending, END_STOPPED);
    assert_in_range(job->counts.steps, 1000000, 1005000);
    trial_free(trial);
}

static void a_run_that_is_late_at_once_takes_one_step(void **state)
{
    (void)state;
    for (int lanes = 0; lanes < 2; lanes++) {
        Trial *trial = trial_new("simple", "rk4", (Scheme){.lanes = lanes});
        Problem problem = trial_problem(trial, 1000, 0.01);
        problem.time_limit = 1e-300;
        double values[TRIAL_SYMBOLS], final[2];
        for (size_t i = 0; i < TRIAL_SYMBOLS; i++)
            values[i] = trial->values[i].hi;
        RunStatus status;
        if (lanes)
            stepper_run_members(trial->stepper, &problem,
                                &(Members){1, values, final, &status, NULL, NULL}, &trial->outcome);
        else
            stepper_run(trial->stepper, &problem, NULL, trial->final, &trial->outcome);
        assert_int_equal(trial->outcome.status, RUN_TIMED_OUT);
        assert_int_equal(trial->outcome.counts.steps, 1);
        trial_free(trial);
    }
}

enum { STATES = 64, EVALUATIONS_IN_TIME = 2 };

typedef struct {
    int evaluations;
    double deadline;
} Decay;

static int decay(double t, const double *y, double *dydt, void *context)
{
    (void)t;
    Decay *run = context;
    for (int i = 0; i < STATES; i++)
        dydt[i] = -y[i];
    if (++run->evaluations == EVALUATIONS_IN_TIME)
        run->deadline = 0;
    return 0;
}

static int decay_jacobian(double t, const double *y, double *dfdy, double *dfdt, void *context)
{
    (void)t, (void)y, (void)context;
    for (int i = 0; i < STATES * STATES; i++)
        dfdy[i] = -(i % (STATES + 1) == 0);
    for (int i = 0; i < STATES; i++)
        dfdt[i] = 0;
    return 0;
}

/* The first try is far too long, so that one call would make many. */
static void a_large_implicit_step_of_gsl_ends_at_its_next_evaluation(void **state)
{
    (void)state;
    for (const Method *method = methods; method < methods + method_count; method++) {
        if (!engine_of(method)->library || !(method->traits & METHOD_NEEDS_JACOBIAN))
            continue;
        Decay run = {0, INFINITY};
        Library *inner = gsl_library_new(method->data, STATES, 1e-10, 1e-10);
        StoppableLibrary stoppable;
        const Library *library =
            stoppable_library(&stoppable, inner, method, STATES, &run.deadline);
        double t = 0, h = 100, y[STATES] = {1};
        uint64_t rejected = 0;
        library->restart(library->self, &(Callbacks){decay, decay_jacobian, &run});
        int code = library->adapt(library->self, &t, 1000, &h, y, &rejected);
        CHECK(code != 0 && stoppable.stopped && run.evaluations == EVALUATIONS_IN_TIME &&
                  rejected == 0,
              "%s: code %d after %d evaluations and %d rejections", method->name, code,
              run.evaluations, (int)rejected);
        gsl_library_free(inner);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_long_run_of_cheap_steps_still_looks_at_the_clock_often),
        cmocka_unit_test(a_run_that_is_late_at_once_takes_one_step),
        cmocka_unit_test(a_large_implicit_step_of_gsl_ends_at_its_next_evaluation),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
