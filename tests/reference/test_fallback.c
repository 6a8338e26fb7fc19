/* Where Taylor series do not serve: stiffness, the time limit and the cache. */
#include "support/check.h"

#include <glob.h>

#include "base/files.h"
#include "base/memory.h"
#include "support/solved.h"

/* So short that only the cache can answer. */
static const double no_time = 1e-9;

/* The answer is from the Bari Test Set, as in tests/data/published.json. */
static void solves_van_der_pol_by_implicit_steppers_and_says_so(void **state)
{
    (void)state;
    Solved solved = solved_new("[equations]\nx'' = 1000*(1 - x^2)*x_dot - x\n"
                               "[initial]\nx = 2\nx_dot = 0\n",
                               NULL, (ReferenceRequest){.duration = "2000"});
    assert_string_equal(reference_kind(solved.reference), "gsl");
    CHECK_CONTAINS(reference_note(solved.reference), "stiff");
    double error = reference_error(solved.reference);
    CHECK(error < 1e-8, "only good to %g", error);
    CHECK_NEAR(solved_distance(&solved, 0, "1.706167732170469"), 0, error);
    CHECK_NEAR(solved_distance(&solved, 1, "-0.8928097010248125e-3"), 0, error);
    solved_free(&solved);
}

static void stiff_dense_output_is_within_its_error_bar(void **state)
{
    (void)state;
    Solved solved = solved_new("[equations]\ny' = -1e7*(y - cos(t)) - sin(t)\nenergy = y\n"
                               "[initial]\ny = 1\n",
                               NULL, (ReferenceRequest){.duration = "10"});
    assert_string_equal(reference_kind(solved.reference), "gsl");
    double doubt = reference_energy_error(solved.reference);
    CHECK(doubt < 1e-9, "only good to %g", doubt);
    CHECK_NEAR(solved_distance(&solved, 0, "cos(10)"), 0, reference_error(solved.reference));
    for (int i = 0; i <= 1000; i++) {
        double energy;
        reference_at(solved.reference, i / 100.0, NULL, &energy);
        CHECK_NEAR(energy, cos(i / 100.0), doubt);
    }
    solved_free(&solved);
}

static void falls_back_where_there_is_no_power_series(void **state)
{
    (void)state;
    Solved solved = solved_new("[equations]\ny' = sqrt(t)\n[initial]\ny = 0\n", NULL,
                               (ReferenceRequest){.duration = "9"});
    CHECK_NEAR(solved_distance(&solved, 0, "18"), 0, reference_error(solved.reference));
    CHECK(reference_error(solved.reference) < 1e-8, "too coarse");
    solved_free(&solved);
}

static bool is_known(const char *overlay, const char *duration, double time_limit)
{
    Solved solved = solved_new("damped", overlay,
                               (ReferenceRequest){.duration = duration, .time_limit = time_limit});
    bool known = reference_known(solved.reference);
    if (!known)
        CHECK_CONTAINS(reference_note(solved.reference), "time limit");
    solved_free(&solved);
    return known;
}

static void caches_by_inputs_but_never_a_time_out(void **state)
{
    (void)state;
    assert_false(is_known(NULL, "2", no_time));
    assert_true(is_known(NULL, "2", 0));
    assert_true(is_known(NULL, "2", no_time));
    assert_false(is_known(NULL, "2.5", no_time));
    assert_false(is_known("[parameters]\nb = 0.06\n", "2", no_time));
}

static void a_cached_reference_is_the_same_bit_for_bit(void **state)
{
    (void)state;
    Solved solved[2];
    double values[2][4];
    for (size_t i = 0; i < 2; i++) {
        solved[i] = solved_new("driven", NULL,
                               (ReferenceRequest){.duration = "3", .time_limit = i ? no_time : 0});
        reference_at(solved[i].reference, 1.234, values[i], &values[i][2]);
        values[i][3] = reference_error(solved[i].reference);
    }
    assert_memory_equal(values[0], values[1], sizeof values[0]);
    assert_memory_equal(reference_final(solved[0].reference), reference_final(solved[1].reference),
                        2 * sizeof(Wide));
    solved_free(&solved[0]);
    solved_free(&solved[1]);
}

static void damage_every_entry(bool by_cutting)
{
    char *pattern = path_join(cache_folder(), "references/*");
    glob_t entries;
    assert_int_equal(glob(pattern, 0, NULL, &entries), 0);
    for (size_t i = 0; i < entries.gl_pathc; i++) {
        Text bytes = {0};
        Error err = {0};
        CHECK_OK(file_read(&bytes, entries.gl_pathv[i], 1 << 27, &err), &err);
        if (by_cutting)
            bytes.length = bytes.length / 2 + 1;
        else
            bytes.data[bytes.length / 2] ^= 1;
        CHECK_OK(file_write(entries.gl_pathv[i], bytes.data, bytes.length, &err), &err);
        text_free(&bytes);
    }
    globfree(&entries);
    free(pattern);
}

static void rebuilds_a_damaged_entry(void **state)
{
    (void)state;
    assert_true(is_known(NULL, "4", 0));
    for (int by_cutting = 0; by_cutting < 2; by_cutting++) {
        damage_every_entry(by_cutting);
        assert_false(is_known(NULL, "4", no_time));
        assert_true(is_known(NULL, "4", 0));
        assert_true(is_known(NULL, "4", no_time));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(solves_van_der_pol_by_implicit_steppers_and_says_so),
        cmocka_unit_test(stiff_dense_output_is_within_its_error_bar),
        cmocka_unit_test(falls_back_where_there_is_no_power_series),
        cmocka_unit_test(caches_by_inputs_but_never_a_time_out),
        cmocka_unit_test(a_cached_reference_is_the_same_bit_for_bit),
        cmocka_unit_test(rebuilds_a_damaged_entry),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
