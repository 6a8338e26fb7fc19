#include "support/check.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/files.h"
#include "base/memory.h"
#include "results/folder.h"
#include "support/sample_results.h"

/* The store changes a folder only by renaming and unlinking. These two stand in for the C
 * library's, so that a test can strike at the very step that it chooses. */
static int steps_until_fault = -1;
static bool fault_is_death;

static bool disk_is_full(void)
{
    if (steps_until_fault > 0)
        steps_until_fault--;
    if (steps_until_fault == 0 && fault_is_death)
        raise(SIGKILL);
    return steps_until_fault == 0;
}

int rename(const char *old, const char *new)
{
    if (!disk_is_full())
        return renameat(AT_FDCWD, old, AT_FDCWD, new);
    errno = ENOSPC;
    return -1;
}

int unlinkat(int fd, const char *name, int flag)
{
    disk_is_full(); /* which stops no removal */
    return (int)syscall(SYS_unlinkat, fd, name, flag);
}

/* No power is cut here, and waiting for the disk at every step would be slow. */
int fsync(int fd)
{
    (void)fd;
    return 0;
}

static void put_file(const char *folder, const char *name, const char *content)
{
    Error err = {0};
    char *path = path_join(folder, name), *parent = path_folder(path);
    CHECK_OK(make_folders(parent, &err), &err);
    CHECK_OK(file_write(path, content, strlen(content), &err), &err);
    free(parent);
    free(path);
}

/* Gives the folder, which the caller frees. */
static char *finished_folder(const char *name, const char *fingerprint, size_t count)
{
    Error err = {0};
    char *folder = scratch_path(name);
    Results *results = sample_results(fingerprint, count);
    CHECK_OK(sample_write(folder, results, &err), &err);
    results_free(results);
    return folder;
}

static bool is_stored(Store *store, const char *run)
{
    Record record;
    bool stored = store_get(store, run, &record);
    if (stored)
        record_free(&record);
    return stored;
}

/* Writes in a child process, with a fault at `step`. False if it finished before that step. */
static bool write_with_fault(const char *folder, const Results *results, int step, bool death)
{
    pid_t child = fork();
    if (child == 0) {
        steps_until_fault = step;
        fault_is_death = death;
        Error err = {0};
        sample_write(folder, results, &err);
        _exit(steps_until_fault == 0);
    }
    int outcome;
    assert_int_equal(waitpid(child, &outcome, 0), child);
    return outcome != 0;
}

/* Three runs are replaced by two, with a fault at each step in turn. */
static void check_every_step(const char *new_fingerprint, bool death)
{
    Results *next = sample_results(new_fingerprint, 2);
    int kept_old = 0, got_new = 0;
    bool struck = true;
    for (int step = 1; struck; step++) {
        char *folder = finished_folder("swap", "a", 3);
        put_file(folder, "series/mine.csv", "mine");
        struck = write_with_fault(folder, next, step, death);

        Error err = {0};
        Results *found;
        CHECK(results_read(&found, folder, &err) == OK, "step %d: %s", step, err.message);
        bool is_new = found->record_count == 2;
        CHECK(is_new || !got_new, "step %d went back to the earlier results", step);
        assert_string_equal(found->manifest.fingerprint, is_new ? new_fingerprint : "a");
        assert_int_equal(exists_in(folder, "series/a2.csv"), !is_new);
        assert_true(exists_in(folder, "series/mine.csv"));
        kept_old += !is_new;
        got_new += is_new;
        results_free(found);
        remove_tree(folder);
        free(folder);
    }
    CHECK(kept_old > 5 && got_new > 10, "only %d and %d steps were struck", kept_old, got_new);
    results_free(next);
}

static void a_kill_at_any_step_leaves_whole_results(void **state)
{
    (void)state;
    check_every_step("a", true);
    check_every_step("b", true);
}

static void a_full_disk_at_any_step_leaves_whole_results(void **state)
{
    (void)state;
    check_every_step("a", false);
    check_every_step("b", false);
}

static void a_resume_keeps_only_the_runs_that_are_whole(void **state)
{
    (void)state;
    Error err = {0};
    char *folder = scratch_path("resume"),
         *journal = path_join(folder, ".unfinished/journal.jsonl");
    Results *results = sample_results("a", 4);
    Store *store;
    CHECK_OK(store_open(&store, folder, &results->manifest, false, &err), &err);
    for (size_t i = 0; i < 3; i++)
        CHECK_OK(sample_put(store, results, i, &err), &err);
    store_close(store);
    put_file(folder, ".unfinished/series/a1.csv", "cut");
    Text lines = {0};
    CHECK_OK(file_read(&lines, journal, 1 << 20, &err), &err);
    assert_int_equal(truncate(journal, (off_t)lines.length - 5), 0);

    CHECK_OK(store_open(&store, folder, &results->manifest, true, &err), &err);
    assert_true(is_stored(store, "a0"));
    assert_false(is_stored(store, "a1") || is_stored(store, "a2") || is_stored(store, "a3"));
    results->records[0].seconds = 7;
    CHECK_OK(store_put(store, &results->records[0], &err), &err);
    store_close(store);

    CHECK_OK(store_open(&store, folder, &results->manifest, true, &err), &err);
    Record timed;
    assert_true(store_get(store, "a0", &timed) && timed.seconds == 7);
    record_free(&timed);
    store_close(store);
    text_free(&lines);
    results_free(results);
    free(journal);
    free(folder);
}

static void a_changed_experiment_resumes_only_once_it_has_been_started(void **state)
{
    (void)state;
    Error err = {0};
    char *folder = finished_folder("changed", "a", 2);
    Results *old = sample_results("a", 2), *changed = sample_results("b", 2);
    Store *store;
    assert_int_equal(store_open(&store, folder, &changed->manifest, true, &err), BAD_INPUT);
    CHECK_OK(store_open(&store, folder, &changed->manifest, false, &err), &err);
    store_close(store);
    CHECK_OK(store_open(&store, folder, &changed->manifest, true, &err), &err);
    store_close(store);

    /* That start stored nothing, so the finished results can still be resumed as well. */
    CHECK_OK(store_open(&store, folder, &old->manifest, true, &err), &err);
    assert_true(is_stored(store, "a1"));
    store_close(store);
    results_free(changed);
    results_free(old);
    free(folder);
}

static void lists_of_names_do_not_lead_outside_the_folder(void **state)
{
    (void)state;
    char *outside = scratch_path("outside"), *folder = finished_folder("outside/results", "a", 1);
    put_file(outside, "precious", "mine");
    char *link = path_join(folder, "link");
    assert_int_equal(symlink(outside, link), 0);
    char *list = string_printf("../precious\nplots/../../precious\n%s/precious\nlink/precious\n"
                               "plots/old.svg\n",
                               outside);
    put_file(folder, "plots/.written", list);
    put_file(folder, "plots/old.svg", "stale");
    put_file(folder, "checksums.csv", "file,bytes,xxh128\nlink/precious,4,0\n../precious,4,0\n");
    free(finished_folder("outside/results", "b", 1));
    assert_true(exists_in(outside, "precious"));
    assert_false(exists_in(folder, "plots"));
    free(list);
    free(link);
    free(folder);
    free(outside);
}

static void a_users_file_is_not_overwritten(void **state)
{
    (void)state;
    const char *const names[] = {"summary.csv", "manifest.json", "series/a0.csv"};
    Results *results = sample_results("a", 1);
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        Error err = {0};
        char *folder = scratch_path("occupied");
        put_file(folder, names[i], "{}");
        assert_int_equal(sample_write(folder, results, &err), FAILED);
        CHECK_CONTAINS(err.message, names[i]);
        CHECK_CONTAINS(err.message, "pendulab did not write it");
        remove_tree(folder);
        free(folder);
    }
    results_free(results);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_kill_at_any_step_leaves_whole_results),
        cmocka_unit_test(a_full_disk_at_any_step_leaves_whole_results),
        cmocka_unit_test(a_resume_keeps_only_the_runs_that_are_whole),
        cmocka_unit_test(a_changed_experiment_resumes_only_once_it_has_been_started),
        cmocka_unit_test(lists_of_names_do_not_lead_outside_the_folder),
        cmocka_unit_test(a_users_file_is_not_overwritten),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
