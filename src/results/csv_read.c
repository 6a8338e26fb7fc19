#include "results/csv.h"

#include <errno.h>
#include <math.h>
#include <string.h>

#include "base/memory.h"

enum { LONGEST_ROW = 1 << 24 };

struct CsvReader {
    FILE *stream;
    char *path;
    int row_line, next_line;
    char **names;
    size_t column_count;
    Text row;       /* the current fields, each ended by NUL */
    size_t *starts; /* of those fields in `row` */
    size_t field_count;
};

static Place row_place(const CsvReader *reader)
{
    return (Place){reader->path, reader->row_line};
}

static int next_byte(CsvReader *reader)
{
    if (reader->row.length > LONGEST_ROW)
        return EOF;
    int c = getc_unlocked(reader->stream);
    reader->next_line += c == '\n';
    return c;
}

/* Reads up to the closing quote, and gives the byte after it. */
static int read_quoted(CsvReader *reader)
{
    for (int c; (c = next_byte(reader)) != EOF;) {
        if (c == '"') {
            c = next_byte(reader);
            if (c != '"')
                return c;
        }
        text_add_char(&reader->row, (char)c);
    }
    return EOF;
}

/* Reads the field that starts with `c`, and gives what ended it: a comma, a newline or EOF. */
static int read_field(CsvReader *reader, int c)
{
    *APPEND(reader->starts, reader->field_count) = reader->row.length;
    if (c == '"')
        c = read_quoted(reader);
    for (; c != ',' && c != '\n' && c != EOF; c = next_byte(reader))
        if (c != '\r')
            text_add_char(&reader->row, (char)c);
    text_add_char(&reader->row, '\0');
    return c;
}

static Status read_row(CsvReader *reader, bool *more, Error *err)
{
    reader->row.length = reader->field_count = 0;
    reader->row_line = reader->next_line;
    int c = next_byte(reader);
    *more = c != EOF;
    while (*more && (c = read_field(reader, c)) == ',')
        c = next_byte(reader);
    if (ferror(reader->stream))
        return fail_at(err, ((Place){reader->path, 0}), "cannot read: %s", strerror(errno));
    if (reader->row.length > LONGEST_ROW)
        return fail_at(err, row_place(reader), "the row is longer than %d bytes", LONGEST_ROW);
    if (*more && c == EOF)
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
    for (size_t i = 0; i < reader->field_count; i++)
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
    text_free(&reader->row);
    free(reader->starts);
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
    if (status == OK && *more && reader->field_count != reader->column_count)
        status = fail_at(err, row_place(reader), "the row has %zu fields, but the header has %zu",
                         reader->field_count, reader->column_count);
    *more &= status == OK;
    return status;
}

const char *csv_field(const CsvReader *reader, size_t column)
{
    return column < reader->field_count ? reader->row.data + reader->starts[column] : "";
}

static Status add_number_row(NumberTable *table, const CsvReader *reader, Error *err)
{
    table->cells = grow_array(table->cells, table->rows, table->columns * sizeof *table->cells);
    double *row = table->cells + table->rows++ * table->columns;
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

Status number_table_read(NumberTable *table, const char *path, Error *err)
{
    *table = (NumberTable){0};
    CsvReader *reader;
    Status status = csv_reader_open(&reader, path, err);
    if (status != OK)
        return status;
    for (size_t i = 0; i < reader->column_count; i++)
        *APPEND(table->names, table->columns) = string_copy(reader->names[i]);
    for (bool more = true; status == OK && more;) {
        status = csv_next_row(reader, &more, err);
        if (more)
            status = add_number_row(table, reader, err);
    }
    csv_reader_close(reader);
    if (status != OK)
        number_table_free(table);
    return status;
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
