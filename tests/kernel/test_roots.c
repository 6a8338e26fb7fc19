#include "support/check.h"

#include <string.h>

#define MEMBER_LANES 0
#define DOUBLE double
#define INLINE static inline
#define UNROLLED_FOR(clauses) for (clauses) /* NOLINT(*-macro-parentheses) */
#include "kernel/steppers/rough_log.h"

static void both_match_libm_over_the_whole_range(void **state)
{
    (void)state;
    for (unsigned n = 2; n <= 40; n++)
        for (int i = -9000; i <= 9000; i++) {
            double x = exp(i * 0.0777), truth = pow(x, -1.0 / n);
            CHECK_NEAR(inverse_root(x, n) / truth, 1, n < 6 ? 5e-5 : 1e-5);
            CHECK_NEAR(from_log(-log_of_error(x) / (int)n) / truth, 1, 0.062 * (1 + 1.0 / n));
        }
}

/* A controller must meet its limits there: it grows after no error, and shrinks after NaN. */
static void zero_and_what_is_not_finite_give_extreme_factors(void **state)
{
    (void)state;
    static const double huge[] = {INFINITY, NAN, -NAN};
    for (unsigned n = 2; n <= 40; n++) {
        assert_true(inverse_root(0, n) > 1e7 && log_of_error(0) == LOG_OF_ZERO);
        for (size_t i = 0; i < sizeof huge / sizeof *huge; i++)
            assert_true(inverse_root(huge[i], n) < 1e-7 &&
                        log_of_error(huge[i]) == LOG_OF_INFINITY);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(both_match_libm_over_the_whole_range),
        cmocka_unit_test(zero_and_what_is_not_finite_give_extreme_factors),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
