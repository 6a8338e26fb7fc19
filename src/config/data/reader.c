#include "config/data/reader.h"

#include <errno.h>
#include <limits.h>
#include <math.h>
#include <string.h>
#include <strings.h>

#include "base/memory.h"
#include "config/data/layout.h"
#include "config/data/number.h"

enum { HEAD_LINES = 1000, HEAD_BYTES = 4 << 20, COLUMN_LIMIT = 10000, SHOWN = 40 };

typedef struct {
    DataNumber number; /* in the current row */
    DataDigits digits;
} DataColumn;

/* A number that bears on what the file's decimal mark is. */
typedef struct {
    int line; /* 0 until there is one */
    char mark, cell[SHOWN + 1];
} MarkSample;

struct DataReader {
    char *path;
    DataLines lines;
    DataLine *head; /* the lines that the layout was found from */
    size_t head_count, head_used;
    DataLayout layout;
    DataColumn *columns;
    Cells cells;
    int line, line_before;
    double abscissa_before;
    int direction;
    MarkSample first_mark;
    bool mark_is_certain, met_no_value;
};

static Status read_head(DataReader *reader, Error *err)
{
    for (size_t bytes = 0; reader->head_count < HEAD_LINES && bytes < HEAD_BYTES;) {
        DataLine line;
        Status status = data_lines_next(&reader->lines, &line, err);
        if (!line.text)
            return status;
        bytes += strlen(line.text);
        line.text = string_copy(line.text);
        *APPEND(reader->head, reader->head_count) = line;
    }
    return OK;
}

Status data_open(DataReader **out, const char *path, Error *err)
{
    *out = NULL;
    FILE *stream = fopen(path, "rbe");
    if (!stream)
        return fail_at(err, ((Place){path, 0}), "cannot read: %s", strerror(errno));
    DataReader *reader = allocate(1, sizeof *reader);
    reader->path = string_copy(path);
    reader->lines = (DataLines){.stream = stream, .place = {reader->path, 0}};
    DataLayout *layout = &reader->layout;
    Status status = read_head(reader, err);
    if (status == OK)
        status = data_layout_find(layout, reader->head, reader->head_count, path, err);
    if (status == OK && layout->width > COLUMN_LIMIT)
        status = fail_at(err, ((Place){path, reader->head[layout->first_row].number}),
                         "more than the limit of %d columns", COLUMN_LIMIT);
    if (status != OK) {
        data_close(reader);
        return status;
    }
    reader->head_used = layout->first_row;
    reader->columns = allocate(layout->width, sizeof *reader->columns);
    for (size_t i = 0; i < layout->width; i++)
        reader->columns[i].digits.last_place = INT_MAX;
    *out = reader;
    return OK;
}

void data_close(DataReader *reader)
{
    if (!reader)
        return;
    data_lines_close(&reader->lines);
    for (size_t i = 0; i < reader->head_count; i++)
        free(reader->head[i].text);
    free(reader->head);
    data_layout_free(&reader->layout);
    free(reader->columns);
    cells_free(&reader->cells);
    free(reader->path);
    free(reader);
}

size_t data_column_count(const DataReader *reader)
{
    return reader->layout.width;
}

const char *data_column_name(const DataReader *reader, size_t column)
{
    return reader->layout.header_count ? reader->layout.headers[0].names[column] : "";
}

size_t data_name_length(const char *name)
{
    size_t length = strcspn(name, "([/,");
    if (name[length] == '[' && name[length + 1 + strspn(name + length + 1, "0123456789")] == ']')
        length += 1 + strcspn(name + length + 1, "([/,");
    while (length && name[length - 1] == ' ')
        length--;
    return length;
}

/* How many columns have this name, by the strictest comparison that finds any. */
static size_t match_columns(size_t *column, const DataLayout *layout, const char *name)
{
    static const struct {
        bool whole;
        int (*compare)(const char *, const char *, size_t);
    } ways[] = {{true, strncmp}, {false, strncmp}, {true, strncasecmp}, {false, strncasecmp}};
    size_t found = 0, wanted = strlen(name);
    for (size_t h = 0; h < layout->header_count && wanted; h++)
        for (size_t way = 0; way < COUNT_OF(ways) && !found; way++)
            for (size_t i = 0; i < layout->width; i++) {
                const char *title = layout->headers[h].names[i];
                size_t length = ways[way].whole ? strlen(title) : data_name_length(title);
                if (length == wanted && ways[way].compare(title, name, length) == 0) {
                    *column = i;
                    found++;
                }
            }
    return found;
}

int data_find_column(const DataReader *reader, const char *name)
{
    size_t column = 0;
    return match_columns(&column, &reader->layout, name) == 1 ? (int)column : -1;
}

Status data_choose_column(size_t *column, const DataReader *reader, const char *choice, Place place,
                          Error *err)
{
    const DataLayout *layout = &reader->layout;
    if (*choice && !choice[strspn(choice, "0123456789")]) {
        *column = strtoul(choice, NULL, 10) - 1;
        return *column < layout->width
                   ? OK
                   : fail_at(err, place, "%s has no column %.20s; its columns are 1 to %zu",
                             reader->path, choice, layout->width);
    }
    size_t found = match_columns(column, layout, choice);
    if (found == 1)
        return OK;
    int shown = (int)utf8_prefix(choice, SHOWN);
    if (found || !layout->header_count)
        return fail_at(err, place, "%s has %s '%.*s'; give the column's number, from 1 to %zu",
                       reader->path, found ? "several columns called" : "no header that names",
                       shown, choice, layout->width);
    Text names = {0};
    for (size_t i = 0; i < layout->width; i++)
        text_printf(&names, "%s'%s'", i ? ", " : "", data_column_name(reader, i));
    error_add(err, place, "%s has no column '%.*s'; its line %d names %.*s", reader->path, shown,
              choice, layout->headers[0].line, (int)utf8_prefix(text_get(&names), 400),
              text_get(&names));
    text_free(&names);
    return BAD_INPUT;
}

size_t data_default_column(const DataReader *reader, size_t start)
{
    const DataLayout *layout = &reader->layout;
    while (start < layout->width &&
           !(layout->header_count ? *data_column_name(reader, start) : layout->filled[start]))
        start++;
    return start;
}

bool data_met_no_value(const DataReader *reader)
{
    return reader->met_no_value;
}

Place data_place(const DataReader *reader)
{
    return (Place){reader->path, reader->line};
}

const char *data_text(const DataReader *reader, size_t column)
{
    return reader->columns[column].number.text;
}

DataDigits data_digits(const DataReader *reader, size_t column)
{
    return reader->columns[column].digits;
}

static Status refuse_cell(const DataReader *reader, size_t column, const char *fault, Error *err)
{
    const char *cell = cells_get(&reader->cells, column), *name = data_column_name(reader, column);
    Text what = {0};
    if (*cell)
        text_printf(&what, "'%.*s' in ", (int)utf8_prefix(cell, SHOWN), cell);
    text_printf(&what, "column %zu", column + 1);
    if (*name)
        text_printf(&what, ", '%.*s',", (int)utf8_prefix(name, SHOWN), name);
    error_add(err, data_place(reader), "%s %s", text_get(&what), fault);
    text_free(&what);
    return BAD_INPUT;
}

static const char *fault_of(const DataReader *reader, const char *cell)
{
    if (!*cell)
        return "is empty; fill it in, or delete the row";
    if (has_grouped_digits(cell))
        return "has a thousands separator; save the numbers without it";
    if (!cell[no_value_length(cell)])
        return "is not a finite number; correct it, or delete the row";
    return reader->line_before ? "is not a number; correct it, or put # before a line of text"
                               : "is not a number; choose another column, or put # before the "
                                 "line if it is not data";
}

/* A file has one decimal mark. Semicolons go with a comma, and other separators with a point; the
 * other mark needs a number that cannot be read as thousands. */
static Status check_mark(DataReader *reader, size_t column, Error *err)
{
    const DataNumber *number = &reader->columns[column].number;
    MarkSample *first = &reader->first_mark;
    const char *cell = cells_get(&reader->cells, column);
    if (!number->mark)
        return OK;
    if (!first->line) {
        *first = (MarkSample){.line = reader->line, .mark = number->mark};
        snprintf(first->cell, sizeof first->cell, "%s", cell);
    }
    if (number->mark != first->mark)
        return fail_at(err, data_place(reader),
                       "'%.*s' here and '%s' on line %d mix points and commas; use one decimal "
                       "mark, and no thousands separator",
                       SHOWN, cell, first->cell, first->line);
    char usual = *reader->layout.separators == ';' ? ',' : '.';
    reader->mark_is_certain |= !number->may_be_grouped || number->mark == usual;
    return OK;
}

static Status check_mark_is_certain(const DataReader *reader, Error *err)
{
    const MarkSample *first = &reader->first_mark;
    if (!first->line || reader->mark_is_certain)
        return OK;
    return fail_at(err, ((Place){reader->path, first->line}),
                   "in '%s' the %s could be a decimal mark or separate thousands; save the numbers "
                   "with decimal %s and no thousands separator",
                   first->cell, first->mark == ',' ? "comma" : "point",
                   first->mark == ',' ? "points" : "commas");
}

static Status read_cell(double *value, DataReader *reader, size_t column, Error *err)
{
    DataNumber *number = &reader->columns[column].number;
    DataDigits *digits = &reader->columns[column].digits;
    const char *cell = cells_get(&reader->cells, column);
    if (!data_number_parse(number, cell)) {
        reader->met_no_value = no_value_length(cell) > 0;
        return refuse_cell(reader, column, fault_of(reader, cell), err);
    }
    *value = strtod(number->text, NULL);
    if (!isfinite(*value))
        return refuse_cell(reader, column, "is too large to be a finite number", err);
    if (number->digits > digits->significant)
        digits->significant = number->digits;
    if (number->last_place < digits->last_place)
        digits->last_place = number->last_place;
    return check_mark(reader, column, err);
}

/* A number too few or too many may have moved the others to the wrong columns. */
static Status check_width(const DataReader *reader, Error *err)
{
    const DataLayout *layout = &reader->layout;
    size_t count = reader->cells.count;
    if (count < layout->least_width)
        return fail_at(err, data_place(reader), "a cell is missing: the row has %zu of %zu", count,
                       layout->least_width);
    DataNumber number;
    for (size_t i = layout->width; i < count; i++)
        if (data_number_parse(&number, cells_get(&reader->cells, i)))
            return fail_at(err, data_place(reader),
                           "the row has %zu cells, but the file has %zu columns; look for %s",
                           count, layout->width,
                           *layout->separators == ',' ? "a decimal comma or a thousands separator"
                                                      : "a separator inside a number");
    return OK;
}

static Status check_order(DataReader *reader, size_t column, double value, Error *err)
{
    double before = reader->abscissa_before;
    int direction = reader->line_before ? (value > before) - (value < before) : 0;
    if (direction * reader->direction < 0) {
        char *fault = string_printf("is out of order: the column %s up to line %d, where it is %s; "
                                    "sort the rows",
                                    direction < 0 ? "rises" : "falls", reader->line_before,
                                    number_text(before).text);
        refuse_cell(reader, column, fault, err);
        free(fault);
        return BAD_INPUT;
    }
    reader->direction = direction ? direction : reader->direction;
    reader->abscissa_before = value;
    reader->line_before = reader->line;
    return OK;
}

static Status next_line(DataReader *reader, DataLine *line, Error *err)
{
    Status status = OK;
    do {
        if (reader->head_used < reader->head_count)
            *line = reader->head[reader->head_used++];
        else
            status = data_lines_next(&reader->lines, line, err);
    } while (line->comment);
    return status;
}

Status data_next_row(DataReader *reader, const size_t *columns, size_t count, double *values,
                     bool *more, Error *err)
{
    *more = reader->met_no_value = false;
    DataLine line;
    Status status = next_line(reader, &line, err);
    if (!line.text)
        return status == OK ? check_mark_is_certain(reader, err) : status;
    reader->line = line.number;
    cells_split(&reader->cells, line.text, reader->layout.separators);
    for (size_t i = 0; i < count && status == OK; i++)
        status = read_cell(&values[i], reader, columns[i], err);
    if (status == OK)
        status = check_width(reader, err);
    if (status == OK && count)
        status = check_order(reader, columns[0], values[0], err);
    *more = status == OK;
    return status;
}
