#include "results/csv.h"

#include <errno.h>
#include <math.h>
#include <stdint.h>
#include <string.h>

#include "base/memory.h"
#include "config/cells.h"
#include "results/spool.h"

enum { LONGEST_ROW = 1 << 24 };

struct CsvReader {
    FILE *stream;
    char *path;
    int row_line, next_line;
    char **names;
    size_t column_count;
    Text line;
    Cells row;
};

static Place row_place(const CsvReader *reader)
{
    return (Place){reader->path, reader->row_line};
}

/* Gives whether the line has its end. `length` counts the row's bytes. */
static bool read_line(CsvReader *reader, size_t *length)
{
    reader->line.length = 0;
    text_add(&reader->line, "");
    int c = 0;
    while (c != '\n' && *length <= LONGEST_ROW && (c = getc_unlocked(reader->stream)) != EOF) {
        text_add_char(&reader->line, (char)c);
        ++*length;
    }
    reader->next_line++;
    return c == '\n';
}

static Status read_row(CsvReader *reader, bool *more, Error *err)
{
    size_t length = 0;
    reader->row_line = reader->next_line;
    bool whole = read_line(reader, &length);
    cells_split(&reader->row, reader->line.data, ",");
    while (whole && reader->row.open) {
        whole = read_line(reader, &length);
        cells_continue(&reader->row, reader->line.data, ",");
    }
    *more = length > 0;
    if (ferror(reader->stream))
        return fail_at(err, ((Place){reader->path, 0}), "cannot read: %s", strerror(errno));
    if (length > LONGEST_ROW)
        return fail_at(err, row_place(reader), "the row is longer than %d bytes", LONGEST_ROW);
    if (*more && !whole)
        return fail_at(err, row_place(reader), "the file is cut off in the middle of a row");
    return OK;
}

Status csv_reader_open(CsvReader **out, const char *path, Error *err)
{
    *out = NULL;
    FILE *stream = fopen(path, "rbe");
    if (!stream)
        return fail_at(err, ((Place){path, 0}), "cannot read: %s", strerror(errno));
    CsvReader *reader = allocate(1, sizeof *reader);
    *reader = (CsvReader){.stream = stream, .path = string_copy(path), .next_line = 1};
    bool more;
    Status status = read_row(reader, &more, err);
    if (status == OK && !more)
        status = fail_at(err, row_place(reader), "the file is empty, without even a header row");
    if (status != OK) {
        csv_reader_close(reader);
        return status;
    }
    for (size_t i = 0; i < reader->row.count; i++)
        *APPEND(reader->names, reader->column_count) = string_copy(csv_field(reader, i));
    *out = reader;
    return OK;
}

void csv_reader_close(CsvReader *reader)
{
    if (!reader)
        return;
    fclose(reader->stream);
    strings_free(reader->names, reader->column_count);
    text_free(&reader->line);
    cells_free(&reader->row);
    free(reader->path);
    free(reader);
}

size_t csv_column_count(const CsvReader *reader)
{
    return reader->column_count;
}

static int find_name(char *const *names, size_t count, const char *name)
{
    for (size_t i = 0; i < count; i++)
        if (strcmp(names[i], name) == 0)
            return (int)i;
    return -1;
}

int csv_column(const CsvReader *reader, const char *name)
{
    return find_name(reader->names, reader->column_count, name);
}

Status csv_next_row(CsvReader *reader, bool *more, Error *err)
{
    Status status = read_row(reader, more, err);
    if (status == OK && *more && reader->row.count != reader->column_count)
        status = fail_at(err, row_place(reader), "the row has %zu fields, but the header has %zu",
                         reader->row.count, reader->column_count);
    *more &= status == OK;
    return status;
}

const char *csv_field(const CsvReader *reader, size_t column)
{
    return cells_get(&reader->row, column);
}

static Status read_numbers(double *row, const NumberTable *table, const CsvReader *reader,
                           Error *err)
{
    for (size_t i = 0; i < table->columns; i++) {
        const char *field = csv_field(reader, i);
        char *end;
        double value = strtod(field, &end);
        if (*end)
            return fail_at(err, row_place(reader), "\"%.40s\" in column %s is not a number", field,
                           table->names[i]);
        row[i] = *field ? value : NAN;
    }
    return OK;
}

/* Moves the table's rows, which are `limit`, into a spool in memory. */
static Spool *spool_of_table(NumberTable *table, size_t limit)
{
    size_t *keys = allocate(table->columns, sizeof *keys);
    for (size_t i = 0; i < table->columns; i++)
        keys[i] = i;
    FILE *storage = fmemopen(NULL, spool_bytes(table->columns, limit) + 1, "w+");
    if (!storage)
        abort(); /* out of memory */
    Spool *spool = spool_new(storage, table->columns, limit, keys, table->columns);
    for (size_t i = 0; i < table->rows; i++)
        spool_add(spool, table->cells + i * table->columns);
    free(keys);
    return spool;
}

static Status read_rows(NumberTable *table, CsvReader *reader, Timeline timeline, double since,
                        double until, size_t limit, Error *err)
{
    size_t bytes = table->columns * sizeof *table->cells;
    int time = number_table_column(table, "t");
    double *row = allocate(1, bytes);
    Spool *spool = NULL;
    Status status = OK;
    for (bool more = true; more;) {
        status = csv_next_row(reader, &more, err);
        if (!more || (status = read_numbers(row, table, reader, err)) != OK)
            break;
        if (time >= 0)
            row[time] = timeline_elapsed(timeline, row[time]);
        if (time >= 0 && row[time] < since)
            continue;
        if (!spool && table->rows == limit)
            spool = spool_of_table(table, limit);
        if (spool) {
            spool_add(spool, row);
        } else {
            table->cells = grow_array(table->cells, table->rows, bytes);
            memcpy(table->cells + table->rows++ * table->columns, row, bytes);
        }
        more = time < 0 || !(row[time] >= until);
    }
    if (spool)
        table->rows = spool_finish(spool);
    for (size_t i = 0; spool && i < table->rows; i++)
        memcpy(table->cells + i * table->columns, spool_row(spool, i), bytes);
    spool_free(spool);
    free(row);
    return status;
}

static Status read_table(NumberTable *table, const char *path, Timeline timeline, double since,
                         double until, bool thinned, Error *err)
{
    enum { DRAWN_NUMBERS = 1 << 20 };
    *table = (NumberTable){0};
    CsvReader *reader;
    Status status = csv_reader_open(&reader, path, err);
    if (status != OK)
        return status;
    for (size_t i = 0; i < reader->column_count; i++)
        *APPEND(table->names, table->columns) = string_copy(reader->names[i]);
    size_t limit = DRAWN_NUMBERS / (table->columns + 1) + spool_least_limit(table->columns);
    status = read_rows(table, reader, timeline, since, until, thinned ? limit : SIZE_MAX, err);
    csv_reader_close(reader);
    if (status != OK)
        number_table_free(table);
    return status;
}

Status number_table_read(NumberTable *table, const char *path, Error *err)
{
    return read_table(table, path, (Timeline){0}, NAN, NAN, false, err);
}

Status number_table_read_thinned(NumberTable *table, const char *path, Timeline timeline,
                                 double until, Error *err)
{
    return read_table(table, path, timeline, NAN, until, true, err);
}

Status number_table_read_between(NumberTable *table, const char *path, Timeline timeline,
                                 double since, double until, Error *err)
{
    return read_table(table, path, timeline, since, until, true, err);
}

int number_table_column(const NumberTable *table, const char *name)
{
    return find_name(table->names, table->columns, name);
}

void number_table_free(NumberTable *table)
{
    strings_free(table->names, table->columns);
    free(table->cells);
    *table = (NumberTable){0};
}
