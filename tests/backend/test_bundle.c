/* The names in a bundle: each kernel's own are kept apart, and nothing else is touched. */
#include "support/check.h"

#include <stdlib.h>

#include "backend/bundle.h"

static const char *const symbols[] = {"first", "second"};

static void each_kernel_gets_its_own_names_and_shares_those_of_libc(void **state)
{
    (void)state;
    char *text =
        bundle_rename("double sin(double);\n"
                      "PENDULAB_NEXT_KERNEL static double sine = sin(1); pendulab_kernel;\n"
                      "PENDULAB_NEXT_KERNEL sine = sinf128(__builtin_fabs(si)); pendulab_kernel;",
                      symbols, 2);
    assert_string_equal(text, "double sin(double);\n"
                              " static double sine_k0 = sin(1); first;\n"
                              " sine_k1 = sinf128(__builtin_fabs(si_k1)); second;");
    free(text);
}

static void numbers_quotations_pragmas_and_attributes_stay(void **state)
{
    (void)state;
    char *text = bundle_rename("PENDULAB_NEXT_KERNEL 0x1.fp-52f .5e3 1ULL at.e \"a \\\" b\" 'c'\n"
                               "#pragma GCC unroll 40\n"
                               "__attribute__((cold, aligned(sizeof(pack)))) ((cold))",
                               symbols, 1);
    assert_string_equal(text, " 0x1.fp-52f .5e3 1ULL at_k0.e_k0 \"a \\\" b\" 'c'\n"
                              "#pragma GCC unroll 40\n"
                              "__attribute__((cold, aligned(sizeof(pack_k0)))) ((cold_k0))");
    free(text);
}

static void a_text_with_too_few_or_too_many_kernels_is_refused(void **state)
{
    (void)state;
    assert_null(bundle_rename("PENDULAB_NEXT_KERNEL \"unended\\", symbols, 2));
    assert_null(bundle_rename("PENDULAB_NEXT_KERNEL a PENDULAB_NEXT_KERNEL b", symbols, 1));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_kernel_gets_its_own_names_and_shares_those_of_libc),
        cmocka_unit_test(numbers_quotations_pragmas_and_attributes_stay),
        cmocka_unit_test(a_text_with_too_few_or_too_many_kernels_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
