#include "support/check.h"

#include <unistd.h>

#include "base/files.h"
#include "base/memory.h"
#include "config/data/reader.h"

static Status open_bytes(DataReader **reader, const char *bytes, size_t count, Error *err)
{
    char *path = scratch_path("d.csv");
    CHECK_OK(file_write(path, bytes, count, err), err);
    Status status = data_open(reader, path, err);
    free(path);
    return status;
}

/* The rows of two columns as "x y|x y|", or else the message. `x` NULL takes the default ones. */
static char *read_pairs(const char *content, const char *x, const char *y)
{
    Error err = {0};
    Text rows = {0};
    DataReader *reader;
    size_t columns[2] = {0};
    Status status = open_bytes(&reader, content, strlen(content), &err);
    if (status == OK && x) {
        status = data_choose_column(&columns[0], reader, x, (Place){0}, &err);
        if (status == OK)
            status = data_choose_column(&columns[1], reader, y, (Place){0}, &err);
    } else if (status == OK) {
        columns[0] = data_default_column(reader, 0);
        columns[1] = data_default_column(reader, columns[0] + 1);
    }
    double values[2];
    for (bool more = status == OK; more;)
        if (data_next_row(reader, columns, 2, values, &more, &err) == OK && more)
            text_printf(&rows, "%g %g|", values[0], values[1]);
    data_close(reader);
    if (!err.count)
        return text_take(&rows);
    text_free(&rows);
    return string_copy(err.message);
}

typedef struct {
    const char *content, *x, *y;
} Form;

static void every_form_gives_the_same_rows(void **state)
{
    (void)state;
    static const Form forms[] = {
        {.content = "0,1.5\n0.5,-2\n1,1250"},
        {.content = "0, 1.5\r0.5,\t-2\r1 , 1250\r"},
        {.content = "  0   1.5\n 0.5  -2 # peak\n\n 1 1250  \n"},
        {.content = "0\t\t1.5\n0.500000000\t-2\n1\t\t1250\n"},
        {.content = "0;1,5\n0,5;−2\n1;1,25E+03\n"},
        {.content = "0 1.5;\n0.5 -2;\n1 1250\n"},
        {"t, s;F, N\n0;1,5\n0,5;-2\n1;1250\n", "t", "F"},
        {.content = "0 1,5\n0,5 -2\n1 1250\n"},
        {.content = "0\t1,5\n0,5\t-2\n1\t1250\n"},
        {.content = "0.0D+00 1.5D+00\n5.0d-01 -.2D1\n+1. 1.25D+03\n"},
        {.content = "Test 3 of 5\n0 1.5\n0.5 -2\n1 1250\n"},
        {.content = ",,\n,0,1.5\n,0.5,-2\n,1,1250\n"},
        {.content = ",t,F\n0,0,1.5\n1,0.5,-2\n2,1,1250\n"},
        {.content = "0,1.5,start\n0.5,-2\n1,1250\n"},
        {"\xEF\xBB\xBF\"t\",\"F, in N\"\r\n\"0\",\"1,5\"\r\n\"0,5\",-2\r\n1,1250\r\n", "t",
         "F, in N"},
        {"Load test,,\n,,\nt,F,\n0,1.5,\n,,\n0.5,-2,\n1,1250,\n,,\n", "t", "F"},
        {"sep=;\nrate;100\nt;F\ns;N\n0;1.5\n0.5;-2\n1;1250\n", "t", "F"},
        {"# made by hand\n# t, F\n0 1.5\n# 0.2 7\n0.5 -2\n1 1250\n", "t", "F"},
        {"% t F\n0,1.5\n0.5,-2\n1,1250\n", "t", "F"},
        {"Load test\nTime (s) force [k N]\n0 1.5\n0.5 -2\n1 1250\n", "time", "force"},
        {"\"time\n(s)\",T (\xB0"
         "C)\n0,1.5\n0.5,-2\n1,1250\n",
         "time (s)", "T (°C)"},
        {"run 1\t1.5\t0\nrun 2\t-2\t0.5\nrun 3\t1250\t1\n", "3", "2"},
        {"at,t,x[1],x[2] (m)\n2026-01-02 10:00,0,,1.5\n\"a, b\",0.5,nan,-2\n,1,3,1250\n", "t",
         "x[2]"},
    };
    for (size_t i = 0; i < COUNT_OF(forms); i++) {
        char *rows = read_pairs(forms[i].content, forms[i].x, forms[i].y);
        CHECK(strcmp(rows, "0 1.5|0.5 -2|1 1250|") == 0, "%s\ngives %s", forms[i].content, rows);
        free(rows);
    }
}

static void faults_name_their_line_and_cause(void **state)
{
    (void)state;
    static const struct {
        Form form;
        const char *message;
    } cases[] = {
        {{.content = ""}, "d.csv:1: found no rows"},
        {{.content = "t\n1\n2\n"}, "d.csv:3: found no rows"},
        {{.content = "t,F\n0,\n1,2\n2,3\n"}, "d.csv:2: column 2, 'F', is empty"},
        {{.content = ",1\n1,2\n2,3\n"}, "d.csv:1: column 1 is empty"},
        {{.content = "0\t\t7\n1\t2\t7\n2\t3\t7\n"}, "d.csv:1: column 2 is empty"},
        {{.content = "0 1 2\n1 2 3\n2 4\n"}, "d.csv:3: a cell is missing"},
        {{.content = "t,F\nO,1\n1,2\n2,3\n"}, "d.csv:2: 'O' in column 1, 't', is not a number"},
        {{.content = "t,F\nnan,nan\n1,2\n"}, "d.csv:2: 'nan' in column 1, 't', is not a finite"},
        {{.content = "t,F\n0,1\n#N/A,2\n"}, "d.csv:3: '#N/A' in column 1"},
        {{.content = "0 1\r\n\r\n1 1e999\r\n"}, "d.csv:3: '1e999' in column 2 is too large"},
        {{.content = "0,1\n2,1\n2,3\n1,1\n"}, "d.csv:4: '1' in column 1 is out of order"},
        {{.content = "2,1\n1,1\n3,1\n"}, "the column falls up to line 2"},
        {{.content = "t,F\n0,5,1,5\n1,0,2,5\n"},
         "d.csv:2: the row has 4 cells, but line 1 names 2"},
        {{.content = "t,F\n0,1\n1,2\n2,1,5\n"}, "d.csv:4: the row has 3 cells"},
        {{.content = "0,5,1,5\n1,0,2,5\n"}, "d.csv:1: in '0,5,1,5' a comma could"},
        {{.content = "force\n1,5\n2,5\n"}, "d.csv:2: in '1,5' a comma could"},
        {{.content = "0\t900\n1\t1,250\n"}, "d.csv:2: in '1,250' the comma could"},
        {{.content = "0;900\n1;1.250\n"}, "d.csv:2: in '1.250' the point could"},
        {{.content = "0,5;900\n1;1.250\n"}, "d.csv:2: '1.250' here and '0,5' on line 1 mix"},
        {{.content = "0,\"1,250.5\"\n1,2\n"}, "d.csv:1: '1,250.5' in column 2 has a thousands"},
        {{.content = "0;1 250,5\n1;2\n"}, "d.csv:1: '1 250,5' in column 2 has a thousands"},
        {{.content = "0,1\n1,\"2\n2,3\n"}, "d.csv:2: a quote opens here"},
        {{"t,F\n0,1\n", "t", "G"}, "has no column 'G'; its line 1 names 't', 'F'"},
        {{"t,F (N),F (lb)\n0,1,2\n", "t", "F"}, "several columns called 'F'"},
        {{"0 1\n", "t", "2"}, "no header that names 't'"},
        {{"0 1\n", "0", "2"}, "has no column 0; its columns are 1 to 2"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        char *message = read_pairs(cases[i].form.content, cases[i].form.x, cases[i].form.y);
        CHECK_CONTAINS(message, cases[i].message);
        free(message);
    }
}

static void digits_are_counted_by_column(void **state)
{
    (void)state;
    static const char content[] = "0 0.001200 1,0\n0.25 12.500000 1,0\n1 -0.000000 1,0\n";
    static const size_t columns[] = {0, 1};
    Error err = {0};
    DataReader *reader;
    CHECK_OK(open_bytes(&reader, content, strlen(content), &err), &err);
    double values[2];
    for (bool more = true; more;)
        CHECK_OK(data_next_row(reader, columns, 2, values, &more, &err), &err);
    assert_int_equal(data_digits(reader, 0).significant, 2);
    assert_int_equal(data_digits(reader, 1).significant, 8);
    assert_int_equal(data_digits(reader, 1).last_place, -6);
    data_close(reader);
}

static void long_files_keep_their_rows_and_lines(void **state)
{
    (void)state;
    enum { ROWS = 30000 };
    static const size_t columns[] = {0, 1};
    Text plain = {0}, wide = {0};
    for (int i = 0; i < ROWS; i++)
        text_printf(&plain, "%d\t%d.5\r\n", i, 3 * i);
    text_add(&wide, "\xFF\xFE");
    for (size_t i = 0; i < plain.length; i++)
        text_add_bytes(&wide, (char[]){plain.data[i], 0}, 2);
    Text *files[] = {&plain, &wide};
    for (size_t f = 0; f < COUNT_OF(files); f++) {
        Error err = {0};
        DataReader *reader;
        CHECK_OK(open_bytes(&reader, files[f]->data, files[f]->length, &err), &err);
        double values[2];
        bool more;
        for (int i = 0; i <= ROWS; i++) {
            CHECK_OK(data_next_row(reader, columns, 2, values, &more, &err), &err);
            assert_int_equal(more, i < ROWS);
            CHECK(!more || (values[1] == 3 * i + 0.5 && data_place(reader).line == i + 1), "%d", i);
        }
        data_close(reader);
        text_free(files[f]);
    }
}

static void oversized_files_are_refused_unread(void **state)
{
    (void)state;
    Error err = {0};
    DataReader *reader;
    char *path = scratch_path("large.csv");
    CHECK_OK(file_write(path, "0,1\n", 4, &err), &err);
    assert_int_equal(truncate(path, 2000000001), 0);
    assert_int_equal(data_open(&reader, path, &err), BAD_INPUT);
    CHECK_CONTAINS(err.message, "larger than the limit of 2000000000 bytes");
    free(path);

    char *line = string_printf("0,1\n%*d", 2 << 20, 1);
    assert_int_equal(open_bytes(&reader, line, strlen(line), &err), BAD_INPUT);
    CHECK_CONTAINS(err.message, "d.csv:2: the line is longer than the limit");
    free(line);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_form_gives_the_same_rows),
        cmocka_unit_test(faults_name_their_line_and_cause),
        cmocka_unit_test(digits_are_counted_by_column),
        cmocka_unit_test(long_files_keep_their_rows_and_lines),
        cmocka_unit_test(oversized_files_are_refused_unread),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
