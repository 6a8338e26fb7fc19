/* Rows are measured alike wherever they come from. These come from a formula. */
#include "support/check.h"

#include "base/memory.h"
#include "measure/run.h"

enum { ROWS = 101, WIDTH = ROW_VALUE(2, 1) };
static const double duration = 10, slip = 1e-3;

/* An oscillation of the right amplitude that is a little too fast. */
static void read_formula(void *self, const Observer *observer, Wide *final, Outcome *outcome)
{
    (void)self;
    for (int n = 0; n < ROWS; n++) {
        double t = duration * n / (ROWS - 1), phase = (1 + slip) * t;
        double row[WIDTH] = {t, cos(phase), -sin(phase), 1, 0};
        observer->see(observer->context, row, 1);
        final[0] = wide_of(row[ROW_STATE]);
        final[1] = wide_of(row[ROW_STATE + 1]);
    }
    *outcome = (Outcome){.t_reached = duration, .counts.steps = ROWS - 1};
}

static void rows_from_no_stepper_get_a_record(void **state)
{
    (void)state;
    Error err = {0};
    Experiment *experiment;
    CHECK_OK(
        experiment_parse(&experiment, "formula.ini",
                         "[equations]\nx'' = -x\nenergy = x^2 + x'^2\n[initial]\nx = 1\nx' = 0\n",
                         NULL, &err),
        &err);
    SolvedCase solved;
    CHECK_OK(case_solve(&solved, experiment, 0, PRECISION_DOUBLE, &err), &err);
    Record record;
    record_init(&record, 2, 2, 1);
    RowSource source = {.read = read_formula, .epsilon = 0x1p-52};
    CHECK_OK(measure(&record, &source, solved.truth, (CurveFiles){0}, &err), &err);

    double worst = 0;
    for (int n = 0; n < ROWS; n++) {
        double t = duration * n / (ROWS - 1), phase = (1 + slip) * t;
        worst = fmax(worst, fmax(fabs(cos(phase) - cos(t)), fabs(sin(phase) - sin(t))));
    }
    CHECK_NEAR(record.path_error, worst / 2, 1e-7);
    CHECK_NEAR(record.error, fabs(sin((1 + slip) * duration) - sin(duration)), 1e-14);
    assert_true(record.trusted_until == duration && record.quantities[ENERGY].error == 0);
    record_free(&record);
    solved_case_free(&solved);
    experiment_free(experiment);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(rows_from_no_stepper_get_a_record)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
