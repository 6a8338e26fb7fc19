/* Stability is worked out without kernels, so it must be shown to be that of the kernels. */
#include "support/check.h"

#include "base/memory.h"
#include "measure/linear/test_equation.h"

static void check_same_steps(const Method *method, System *system, TestEquation equation)
{
    Error err = {0};
    Stepper *kernel = stepper_new(system, &(Scheme){.method = method});
    CHECK_OK(stepper_load(kernel, &err), &err);
    TestStepper compiled = test_stepper_new(method, kernel),
                direct = test_stepper_new(method, NULL);
    const double steps[] = {0.1, 0.9};
    for (const double *h = steps; h < steps + COUNT_OF(steps); h++) {
        StepMatrix expected = test_step_matrix(&compiled, equation, *h);
        StepMatrix found = test_step_matrix(&direct, equation, *h);
        CHECK(isfinite(expected.excess), "%s fails at h = %g", method->name, *h);
        for (int k = 0; k < 4; k++)
            CHECK(fabs(found.entry[k / 2][k % 2] - expected.entry[k / 2][k % 2]) < 1e-13,
                  "%s at h = %g: entry %d is %.17g, but its kernel gives %.17g", method->name, *h,
                  k, found.entry[k / 2][k % 2], expected.entry[k / 2][k % 2]);
    }
    test_stepper_free(&direct);
    test_stepper_free(&compiled);
    stepper_free(kernel);
}

static void test_every_method_steps_as_its_kernel_does(void **state)
{
    (void)state;
    Error err = {0};
    System *damped = NULL, *undamped = NULL;
    CHECK_OK(test_system_new(&damped, false, &err), &err);
    CHECK_OK(test_system_new(&undamped, true, &err), &err);
    size_t checked = 0;
    for (const Method *method = methods; method < methods + method_count; method++) {
        if (!test_applies(method, undamped))
            continue;
        CHECK(!test_needs_kernel(method), "%s would cost every study a kernel", method->name);
        if ((method->traits & METHOD_NEEDS_PARTITION) && method != method_find("euler-cromer"))
            check_same_steps(method, undamped, (TestEquation){1, 0});
        else /* with complex eigenvalues and real ones in turn */
            check_same_steps(method, damped, (TestEquation){checked % 2 ? 1 : 0.1, 0.7});
        checked++;
    }
    CHECK(checked >= 39, "only %zu methods were checked", checked);
    system_free(undamped);
    system_free(damped);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_every_method_steps_as_its_kernel_does),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
