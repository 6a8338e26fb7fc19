#include "support/check.h"

#include <float.h>

#include "base/memory.h"
#include "results/csv.h"

static void numbers_read_back_exactly(void **state)
{
    (void)state;
    const double values[] = {0.1, 1.0 / 3, -DBL_MAX, DBL_TRUE_MIN, 0x1p53, -0.0, INFINITY, NAN};
    Error err = {0};
    char *path = scratch_path("numbers.csv");
    CsvWriter csv;
    CHECK_OK(csv_open(&csv, path, &err), &err);
    csv_text(&csv, "i");
    csv_text(&csv, "value");
    csv_end_row(&csv);
    for (size_t i = 0; i < COUNT_OF(values); i++) {
        csv_number(&csv, (double)i);
        csv_number(&csv, values[i]);
        csv_end_row(&csv);
    }
    CHECK_OK(atomic_commit(&csv.file, &err), &err);

    NumberTable table;
    CHECK_OK(number_table_read(&table, path, &err), &err);
    assert_int_equal(table.rows, COUNT_OF(values));
    assert_int_equal(number_table_column(&table, "value"), 1);
    for (size_t i = 0; i < COUNT_OF(values); i++)
        assert_memory_equal(&table.cells[2 * i + 1], &values[i], sizeof(double));
    number_table_free(&table);
    free(path);
}

static void text_stays_text(void **state)
{
    (void)state;
    static const struct {
        const char *written, *read;
    } cases[] = {
        {"a,b", "a,b"},
        {"say \"hi\"", "say \"hi\""},
        {"two\r\nlines", "two\r\nlines"},
        {"=1+1", "'=1+1"},
        {"@SUM(A1)", "'@SUM(A1)"},
        {"-1+A1,", "'-1+A1,"},
        {"-1.5e-3", "-1.5e-3"},
        {"", ""},
        {" padded ", " padded "},
        {"θ", "θ"},
    };
    Error err = {0};
    char *path = scratch_path("text.csv");
    CsvWriter csv;
    CHECK_OK(csv_open(&csv, path, &err), &err);
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        csv_text(&csv, cases[i].written);
    csv_end_row(&csv);
    CHECK_OK(atomic_commit(&csv.file, &err), &err);

    CsvReader *reader;
    CHECK_OK(csv_reader_open(&reader, path, &err), &err);
    assert_int_equal(csv_column_count(reader), COUNT_OF(cases));
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_string_equal(csv_field(reader, i), cases[i].read);
    csv_reader_close(reader);
    free(path);
}

static void faults_name_their_line(void **state)
{
    (void)state;
    static const struct {
        const char *content, *message;
    } cases[] = {
        {"", "bad.csv:1: the file is empty"},
        {"a,b\r\n1,2\r\n3\r\n", "bad.csv:3: the row has 1 fields, but the header has 2"},
        {"a,b\n1,2\n3,4.5", "bad.csv:3: the file is cut off"},
        {"a,b\n1,\"2\n", "bad.csv:2: the file is cut off"},
        {"\"a\nb\",c\n1,x\n", "bad.csv:3: \"x\" in column c is not a number"},
    };
    char *path = scratch_path("bad.csv");
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Error err = {0};
        CHECK_OK(file_write(path, cases[i].content, strlen(cases[i].content), &err), &err);
        NumberTable table;
        assert_int_equal(number_table_read(&table, path, &err), BAD_INPUT);
        CHECK_CONTAINS(err.message, cases[i].message);
    }
    free(path);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(numbers_read_back_exactly),
        cmocka_unit_test(text_stays_text),
        cmocka_unit_test(faults_name_their_line),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
