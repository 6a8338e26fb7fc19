#include "support/check.h"

#include <gsl/gsl_rng.h>
#include <mpfr.h>

#define PRECISION_BITS 53
#define SANITIZED 0
#define USE_LIBM 0
#define MEMBER_LANES 0
#define IN_TURNS 0
#define SINE_LINKAGE INLINE
#define UNARY_FUNCTIONS(X) X(cosh)
#define BINARY_FUNCTIONS(X)
#if defined __AVX512F__
#define PACK_LANES 8
#elif defined __AVX2__
#define PACK_LANES 4
#else
#define PACK_LANES 2
#endif
#include "kernel/number/real.h"

static double ulps_from(double value, int (*function)(mpfr_ptr, mpfr_srcptr, mpfr_rnd_t), double x)
{
    MPFR_DECL_INIT(truth, 128);
    mpfr_set_d(truth, x, MPFR_RNDN);
    function(truth, truth, MPFR_RNDN);
    long exponent = mpfr_zero_p(truth) ? DBL_MIN_EXP : mpfr_get_exp(truth);
    mpfr_sub_d(truth, truth, value, MPFR_RNDN);
    mpfr_mul_2si(truth, truth, 53 - (exponent < DBL_MIN_EXP ? DBL_MIN_EXP : exponent), MPFR_RNDN);
    return fabs(mpfr_get_d(truth, MPFR_RNDN));
}

static double worst;

/* The other lanes hold what might disturb this one. */
static void check_at(double x)
{
    double sine, cosine;
    scalar_sincos(x, &sine, &cosine);
    double ulps = fmax(ulps_from(sine, mpfr_sin, x), ulps_from(cosine, mpfr_cos, x));
    CHECK(ulps <= 2 && !isnan(sine + cosine), "%.3f ulp at %a", ulps, x);
    worst = fmax(worst, ulps);

    static int turn;
    const double neighbours[] = {0.3, NAN, 1e300, INFINITY, -7};
    int lane = ++turn % PACK_LANES;
    pack angles = pack_of(neighbours[turn % 5]), sines, cosines;
    angles[lane] = x;
    pack_sincos(angles, &sines, &cosines);
    CHECK(sines[lane] == sine && cosines[lane] == cosine, "the vector form differs at %a", x);
}

static void random_arguments_of_every_size_are_within_two_ulp(void **state)
{
    (void)state;
    gsl_rng *random = gsl_rng_alloc(gsl_rng_mt19937);
    for (int i = 0; i < 100000; i++) {
        double unit = 2 * gsl_rng_uniform(random) - 1 + 0x1p-31 * gsl_rng_uniform(random);
        check_at(7 * unit);
        check_at(ldexp(unit, i % 24));
        if (i % 8 == 0)
            check_at(ldexp(unit, i / 8 % 2090 - 1070));
    }
    gsl_rng_free(random);
    check_at(0);
    check_at(DBL_MAX);
    print_message("largest error: %.3f ulp\n", worst);
}

/* There the result is tiny, and all that is left is the reduction's error. */
static void the_doubles_nearest_to_multiples_of_half_pi_are_within_two_ulp(void **state)
{
    (void)state;
    const long double quarter_turn = 1.57079632679489661923132169163975144L;
    for (long k = 1; k * quarter_turn < 1.01 * REDUCIBLE; k++) {
        double x = (double)(k * quarter_turn);
        if (k < 2000 || fabsl(k * quarter_turn - x) < 1e-18L * x)
            check_at(x);
    }
}

static void what_is_not_finite_gives_nan(void **state)
{
    (void)state;
    assert_true(isnan(scalar_sin(NAN)) && isnan(scalar_cos(INFINITY)) &&
                isnan(scalar_sin(-INFINITY)));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(random_arguments_of_every_size_are_within_two_ulp),
        cmocka_unit_test(the_doubles_nearest_to_multiples_of_half_pi_are_within_two_ulp),
        cmocka_unit_test(what_is_not_finite_gives_nan),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
