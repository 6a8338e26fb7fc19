#include "support/check.h"

#include <glob.h>
#include <stdlib.h>

#include "base/files.h"
#include "support/solved.h"

/* So short that only the cache can answer. */
static const double no_time = 1e-9;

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

static void caches_by_inputs_and_tries_again_with_more_time(void **state)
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
        reference_at(solved[i].reference, 1.234, values[i]);
        values[i][2] = solved_energy(&solved[i], 1.234);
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

/* Solved afresh in no time, it would reach nowhere. */
static void remembers_what_the_time_limit_allowed(void **state)
{
    (void)state;
    Solved first =
        solved_new(LORENZ, NULL, (ReferenceRequest){.duration = "1500", .time_limit = 1});
    Solved again =
        solved_new(LORENZ, NULL, (ReferenceRequest){.duration = "1500", .time_limit = no_time});
    assert_int_equal(reference_end(first.reference), REFERENCE_OUT_OF_TIME);
    assert_int_equal(reference_end(again.reference), REFERENCE_OUT_OF_TIME);
    CHECK(reference_reach(first.reference) > 0, "%s", reference_note(first.reference));
    CHECK_NEAR(reference_reach(again.reference), reference_reach(first.reference), 0);
    solved_free(&first);
    solved_free(&again);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(caches_by_inputs_and_tries_again_with_more_time),
        cmocka_unit_test(a_cached_reference_is_the_same_bit_for_bit),
        cmocka_unit_test(rebuilds_a_damaged_entry),
        cmocka_unit_test(remembers_what_the_time_limit_allowed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
