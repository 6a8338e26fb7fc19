#include "support/check.h"

#include <stdlib.h>

#include "base/files.h"

static void an_abandoned_write_leaves_the_earlier_file(void **state)
{
    (void)state;
    Error err = {0};
    char *path = scratch_path("kept");
    CHECK_OK(file_write(path, "old", 3, &err), &err);
    AtomicFile file;
    CHECK_OK(atomic_open(&file, path, &err), &err);
    fputs("new", file.stream);
    atomic_abandon(&file);
    Text text = {0};
    CHECK_OK(file_read(&text, path, 3, &err), &err);
    assert_string_equal(text_get(&text), "old");
    assert_int_equal(file_read(&text, path, 2, &err), BAD_INPUT);
    text_free(&text);
    free(path);
}

static void a_file_that_is_being_written_is_not_taken_for_abandoned(void **state)
{
    (void)state;
    Error err = {0};
    char *path = scratch_path("slow"), *folder = path_folder(path);
    AtomicFile file;
    CHECK_OK(atomic_open(&file, path, &err), &err);
    remove_abandoned_files(folder);
    CHECK_OK(atomic_commit(&file, &err), &err);
    assert_true(path_exists(path));
    free(folder);
    free(path);
}

static void a_folder_is_not_read_as_an_empty_file(void **state)
{
    (void)state;
    Error err = {0};
    char *path = scratch_path("a/b c/d");
    CHECK_OK(make_folders(path, &err), &err);
    Text text = {0};
    assert_int_equal(file_read(&text, path, 100, &err), BAD_INPUT);
    CHECK_CONTAINS(err.message, "directory");
    text_free(&text);
    free(path);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_abandoned_write_leaves_the_earlier_file),
        cmocka_unit_test(a_file_that_is_being_written_is_not_taken_for_abandoned),
        cmocka_unit_test(a_folder_is_not_read_as_an_empty_file),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
