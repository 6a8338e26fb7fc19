#include "support/check.h"

#include <errno.h>

#include "base/memory.h"
#include "results/csv.h"
#include "results/spool.h"

enum { NUMBER, RIPPLE, GAPS, WIDTH, LIMIT = 400 };

/* It has 37 rows to a period, and a spike at one row. */
static double ripple(size_t i)
{
    return i == 5003 ? 1e9 : (1 + (double)i) * sin(2 * M_PI * (double)(i % 37) / 37);
}

static Spool *filled(FILE *storage, size_t rows)
{
    Spool *spool = spool_new(storage, WIDTH, LIMIT, (size_t[]){NUMBER, RIPPLE, GAPS}, WIDTH);
    for (size_t i = 0; i < rows; i++)
        spool_add(spool, (double[]){(double)i, ripple(i), i % 1000 ? NAN : 1});
    return spool;
}

static void rows_within_the_limit_are_all_kept(void **state)
{
    (void)state;
    Spool *spool = filled(tmpfile(), LIMIT);
    assert_int_equal(spool_finish(spool), LIMIT);
    assert_false(spool_thinned(spool));
    for (size_t i = 0; i < LIMIT; i++)
        assert_true(spool_row(spool, i)[RIPPLE] == ripple(i));
    spool_free(spool);
}

static void thinning_keeps_the_ends_and_the_envelope(void **state)
{
    (void)state;
    enum { WINDOWS = 8 };
    for (size_t rows = LIMIT + 1; rows < 300000; rows = 2 * rows + 5) {
        Spool *spool = filled(tmpfile(), rows);
        size_t count = spool_finish(spool);
        CHECK(count > LIMIT / 4 && count <= LIMIT, "%zu rows of %zu", count, rows);
        double before = -1, highest[WINDOWS] = {0}, lowest[WINDOWS] = {0};
        bool spike = false;
        for (size_t i = 0; i < count; i++) {
            const double *row = spool_row(spool, i);
            size_t number = (size_t)row[NUMBER], window = number * WINDOWS / rows;
            assert_true(row[NUMBER] > before && (i > 0 || number == 0));
            assert_true(row[RIPPLE] == ripple(number));
            before = row[NUMBER];
            spike |= number == 5003;
            highest[window] = fmax(highest[window], row[RIPPLE]);
            lowest[window] = fmin(lowest[window], row[RIPPLE]);
        }
        assert_true(before == (double)rows - 1 && spike == (rows > 5003));
        for (int w = 0; w < WINDOWS; w++) {
            double crest = sin(2 * M_PI * 9 / 37) * (double)rows * w / WINDOWS;
            assert_true(highest[w] >= crest && lowest[w] <= -crest);
        }
        spool_free(spool);
    }
}

static void a_full_disk_is_reported(void **state)
{
    (void)state;
    Spool *spool = filled(fopen("/dev/full", "w+"), 5000);
    assert_int_equal(spool_finish(spool), 0);
    assert_int_equal(spool_failure(spool), ENOSPC);
    spool_free(spool);
}

static void a_long_series_is_read_thinned_and_as_far_as_asked(void **state)
{
    (void)state;
    enum { ROWS = 600000 };
    Error err = {0};
    char *folder;
    CHECK_OK(make_temporary_folder(&folder, &err), &err);
    char *path = path_join(folder, "series.csv");
    FILE *file = fopen(path, "w");
    fputs("t,x\n", file);
    for (int i = 0; i < ROWS; i++)
        fprintf(file, "%d,%d\n", i, i == 123457);
    fclose(file);

    NumberTable table;
    CHECK_OK(number_table_read_thinned(&table, path, (Timeline){0}, INFINITY, &err), &err);
    double spikes = 0;
    for (size_t i = 0; i < table.rows; i++)
        spikes += table.cells[2 * i + 1];
    assert_true(table.rows < ROWS * 0.6 && spikes == 1);
    assert_true(table.cells[2 * (table.rows - 1)] == ROWS - 1);
    number_table_free(&table);
    CHECK_OK(number_table_read_thinned(&table, path, (Timeline){0}, 99.5, &err), &err);
    assert_int_equal(table.rows, 101);
    number_table_free(&table);
    free(path);
    free(folder);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(rows_within_the_limit_are_all_kept),
        cmocka_unit_test(thinning_keeps_the_ends_and_the_envelope),
        cmocka_unit_test(a_full_disk_is_reported),
        cmocka_unit_test(a_long_series_is_read_thinned_and_as_far_as_asked),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
