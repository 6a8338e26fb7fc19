/* New results reach the disk before the earlier ones are touched. */
#include "support/check.h"

#include <errno.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/files.h"
#include "base/memory.h"
#include "results/folder.h"
#include "results/inventory.h"
#include "support/sample_results.h"

/* fsync and syncfs stand in for the C library's, and note what is synced while `earlier` exists. */
static struct {
    char *earlier;
    ino_t inodes[64];
    size_t count;
    bool everything, broken;
} disk;

int fsync(int fd)
{
    struct stat info;
    if (disk.earlier && path_exists(disk.earlier) && fstat(fd, &info) == 0 &&
        disk.count < COUNT_OF(disk.inodes))
        disk.inodes[disk.count++] = info.st_ino;
    errno = EIO;
    return disk.broken ? -1 : 0;
}

int syncfs(int fd)
{
    (void)fd;
    disk.everything = disk.earlier && path_exists(disk.earlier);
    return 0;
}

static void check_synced_in_time(const char *folder, const char *name)
{
    char *path = path_join(folder, name);
    struct stat info;
    assert_int_equal(stat(path, &info), 0);
    bool synced = disk.everything;
    for (size_t i = 0; i < disk.count; i++)
        synced |= disk.inodes[i] == info.st_ino;
    CHECK(synced, "%s was not synced while the earlier results were there", name);
    free(path);
}

static Status replace_results(const char *folder, size_t count, bool broken, Error *err)
{
    Results *first = sample_results("a", 1), *second = sample_results("b", count);
    CHECK_OK(sample_write(folder, first, err), err);
    disk.earlier = path_join(folder, "series/a0.csv");
    disk.count = 0;
    disk.everything = false;
    disk.broken = broken;
    Status status = sample_write(folder, second, err);
    free(disk.earlier);
    disk.earlier = NULL;
    disk.broken = false;
    results_free(first);
    results_free(second);
    return status;
}

static void every_new_file_is_synced_while_the_earlier_results_are_there(void **state)
{
    (void)state;
    const size_t counts[] = {3, 1500};
    for (size_t c = 0; c < COUNT_OF(counts); c++) {
        Error err = {0};
        char *folder = scratch_path("synced");
        CHECK_OK(replace_results(folder, counts[c], false, &err), &err);
        Inventory inventory = {0};
        CHECK_OK(inventory_read(&inventory, folder, &err), &err);
        assert_int_equal(inventory.count, counts[c] + TABLE_FILE_COUNT);
        for (size_t i = 0; i < inventory.count; i++)
            check_synced_in_time(folder, inventory.entries[i].name);
        check_synced_in_time(folder, "manifest.json");
        check_synced_in_time(folder, "checksums.csv");
        disk.everything = false; /* the folder changes after that, when the new results come in */
        check_synced_in_time(folder, ".");
        inventory_free(&inventory);
        free(folder);
    }
}

static void a_sync_that_fails_leaves_the_earlier_results(void **state)
{
    (void)state;
    Error err = {0};
    char *folder = scratch_path("broken");
    assert_int_equal(replace_results(folder, 2, true, &err), FAILED);
    CHECK_CONTAINS(err.message, "Input/output error");
    assert_true(exists_in(folder, "series/a0.csv"));
    free(folder);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_new_file_is_synced_while_the_earlier_results_are_there),
        cmocka_unit_test(a_sync_that_fails_leaves_the_earlier_results),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
