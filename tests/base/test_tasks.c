#include "support/check.h"

#include "base/parallel.h"
#include "base/process.h"

static Status mark(void *context, size_t index, Error *err)
{
    ((int *)context)[index]++;
    return index == 150 ? fail(err, FAILED, "task 150") : OK;
}

static void every_task_runs_once_until_one_fails(void **state)
{
    (void)state;
    Error err = {0};
    int marks[200] = {0};
    CHECK_OK(parallel_for(100, 4, mark, marks, &err), &err);
    for (int i = 0; i < 200; i++)
        assert_int_equal(marks[i], i < 100);
    assert_int_equal(parallel_for(200, 1, mark, marks, &err), FAILED);
    assert_string_equal(err.message, "task 150");
    assert_int_equal(marks[151], 0);
}

static void arguments_reach_a_child_as_text(void **state)
{
    (void)state;
    Text output = {0};
    assert_int_equal(process_run((const char *[]){"echo", "$HOME `x`", NULL}, "/", &output), 0);
    assert_string_equal(text_get(&output), "$HOME `x`\n");
    assert_int_equal(process_run((const char *[]){"no-such-program", NULL}, NULL, &output),
                     PROCESS_NOT_STARTED);
    text_free(&output);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_task_runs_once_until_one_fails),
        cmocka_unit_test(arguments_reach_a_child_as_text),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
