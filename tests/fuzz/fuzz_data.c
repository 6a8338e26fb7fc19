/* The input is a data file. */
#include <math.h>
#include <string.h>

#include "base/files.h"
#include "base/memory.h"
#include "check/row_times.h"
#include "config/data/reader.h"
#include "fuzz/fuzz.h"

static void check_rows(DataReader *reader, const size_t columns[2])
{
    Error err = {0};
    double values[2], before = NAN;
    bool more, rose = false, fell = false;
    for (int line = 0;; line = data_place(reader).line) {
        require_explained(data_next_row(reader, columns, 2, values, &more, &err), &err);
        if (!more)
            return;
        const char *text = data_text(reader, columns[1]);
        char *end;
        require(isfinite(values[1]) && strtod(text, &end) == values[1] && !*end,
                "a number is finite, and is what its text says", text);
        require(data_place(reader).line > line, "rows come in the order of their lines", text);
        rose |= values[0] > before;
        fell |= values[0] < before;
        require(!(rose && fell), "the first column is in order", text);
        before = values[0];
    }
}

/* As `check` takes it, with the last column's title also as the text of --columns. */
static void check_trajectory(const char *path, const char *choices)
{
    static System *system;
    static const double start[] = {0.5, 0};
    Error err = {0};
    require(system || system_built_in(&system, "simple", NULL, &err) == OK, "the system is built",
            err.message);
    Trajectory file;
    int side = 0;
    Status status = trajectory_read(&file, path, system, start, choices, &err);
    if (status == OK)
        status = trajectory_side(&side, &file, 0, &err);
    require_explained(status, &err);
    if (status == OK) {
        trajectory_place(&file, (Timeline){0, side < 0}, 10);
        require(row_time(&file, 0) >= 0 && last_row_time(&file) >= row_time(&file, 0),
                "rows count away from the start", path);
    }
    trajectory_free(&file);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static char *folder;
    Error err = {0};
    require(folder || make_temporary_folder(&folder, &err) == OK, "a folder is made", err.message);
    char *path = path_join(folder, "data.csv");
    require(file_write(path, data, size, &err) == OK, "the input is written", err.message);
    DataReader *reader;
    require_explained(data_open(&reader, path, &err), &err);
    if (reader) {
        size_t count = data_column_count(reader), columns[2] = {data_default_column(reader, 0)};
        const char *last = data_column_name(reader, count - 1);
        require_explained(data_choose_column(&columns[1], reader, last, (Place){0}, &err), &err);
        columns[1] = data_default_column(reader, columns[0] + 1);
        if (columns[1] < count)
            check_rows(reader, columns);
        check_trajectory(path, strchr(last, '=') ? last : NULL);
    }
    data_close(reader);
    free(path);
    return 0;
}
