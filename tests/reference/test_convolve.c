#include "support/check.h"

#include "expr/multiprecision.h"
#include "reference/convolve.h"

enum { TERMS = 50, HELD_LIMBS = 7, BITS = 64 * HELD_LIMBS - 1 };

static void randomise(mpfr_ptr series, gmp_randstate_t random, unsigned long spread)
{
    for (size_t i = 0; i < TERMS; i++) {
        mpfr_urandomb(series + i, random);
        mpfr_mul_si(series + i, series + i, (long)gmp_urandomm_ui(random, 5) - 2, MPFR_RNDN);
        mpfr_mul_2ui(series + i, series + i, gmp_urandomm_ui(random, spread), MPFR_RNDN);
    }
}

static void matches_exact_sums_to_the_limbs_asked_for(void **state)
{
    (void)state;
    gmp_randstate_t random;
    gmp_randinit_default(random);
    mpfr_ptr a = mp_array_new(TERMS, BITS), b = mp_array_new(TERMS, BITS);
    mpfr_t sum, term, rounded, expected;
    mpfr_inits2(130, rounded, expected, (mpfr_ptr)NULL);
    mpfr_inits2(4 * BITS, sum, term, (mpfr_ptr)NULL);
    for (int trial = 0; trial < 2000; trial++) {
        int limbs = 1 + trial % HELD_LIMBS;
        size_t count = gmp_urandomm_ui(random, TERMS + 1);
        randomise(a, random, 1 + trial % 300);
        randomise(b, random, 1 + trial % 5);
        mpfr_srcptr other = trial % 3 ? b : a; /* a square takes a shorter way */
        convolve(sum, a, other, count, limbs);
        convolve(rounded, a, other, count, limbs);
        mpfr_set(expected, sum, MPFR_RNDN);
        CHECK(mpfr_equal_p(rounded, expected), "a narrow result is not the sum, rounded");
        double largest = 0;
        for (size_t j = 0; j < count; j++) {
            mpfr_mul(term, a + j, other + count - 1 - j, MPFR_RNDN);
            mpfr_sub(sum, sum, term, MPFR_RNDN);
            largest = fmax(largest, fabs(mpfr_get_d(term, MPFR_RNDN)));
        }
        CHECK_NEAR(mpfr_get_d(sum, MPFR_RNDN), 0, ldexp(largest, 10 - 64 * limbs));
    }
    mpfr_set_inf(a, 1);
    convolve(sum, a, b, TERMS, 2);
    CHECK(mpfr_nan_p(sum), "an infinite factor was lost");
    mpfr_clears(sum, term, rounded, expected, (mpfr_ptr)NULL);
    mp_array_free(a, TERMS);
    mp_array_free(b, TERMS);
    gmp_randclear(random);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(matches_exact_sums_to_the_limbs_asked_for),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
