#include "support/check.h"

#include "base/memory.h"
#include "base/text.h"
#include "base/wide.h"

static void numbers_read_back_exactly(void **state)
{
    (void)state;
    assert_string_equal(number_text(0.1).text, "0.1");
    assert_string_equal(number_text(0.1 + 0.2).text, "0.30000000000000004");
    for (int i = -300; i < 300; i++) {
        double value = exp(i * 2.3);
        assert_true(strtod(number_text(value).text, NULL) == value);
    }
}

static void near_words_are_suggested_and_far_ones_are_not(void **state)
{
    (void)state;
    Suggestion near = {.word = "durtaion"}, far = {.word = "banana"};
    const char *keys[] = {"title", "duration", "samples"};
    for (size_t i = 0; i < COUNT_OF(keys); i++) {
        suggestion_offer(&near, keys[i]);
        suggestion_offer(&far, keys[i]);
    }
    assert_string_equal(near.best, "duration");
    assert_null(far.best);
}

static void errors_add_up_and_say_when_they_are_cut(void **state)
{
    (void)state;
    Error err = {0};
    Place place = {"a.ini", 3};
    assert_int_equal(fail_at(&err, place, "first"), BAD_INPUT);
    assert_int_equal(fail(&err, FAILED, "second"), FAILED);
    assert_string_equal(err.message, "a.ini:3: first\nsecond");
    for (int i = 0; i < 5000; i++)
        error_add(&err, place, "θθθ %d", i);
    assert_true(ends_with(err.message, "(more is left out)"));
}

static void wide_differences_see_past_a_double(void **state)
{
    (void)state;
    assert_true(wide_difference((Wide){1, 0x1p-60, 0x1p-120}, (Wide){1, 0x1p-60, 0}) == 0x1p-120);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(numbers_read_back_exactly),
        cmocka_unit_test(near_words_are_suggested_and_far_ones_are_not),
        cmocka_unit_test(errors_add_up_and_say_when_they_are_cut),
        cmocka_unit_test(wide_differences_see_past_a_double),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
