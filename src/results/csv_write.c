#include "results/csv.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

Status csv_open(CsvWriter *writer, const char *path, Error *err)
{
    writer->row_started = false;
    return atomic_open(&writer->file, path, err);
}

static FILE *start_field(CsvWriter *writer)
{
    if (writer->row_started)
        putc_unlocked(',', writer->file.stream);
    writer->row_started = true;
    return writer->file.stream;
}

static bool looks_like_formula(const char *text)
{
    if (!text[0] || !strchr("=+-@\t\r", text[0]))
        return false;
    char *end;
    strtod(text, &end);
    return *end != '\0'; /* a signed number is harmless */
}

void csv_text(CsvWriter *writer, const char *text)
{
    FILE *stream = start_field(writer);
    bool quoted = strpbrk(text, ",\"\r\n\t") || starts_with(text, " ") || ends_with(text, " ");
    if (quoted)
        putc_unlocked('"', stream);
    if (looks_like_formula(text))
        putc_unlocked('\'', stream);
    for (const char *c = text; *c; c++) {
        if (*c == '"')
            putc_unlocked('"', stream);
        putc_unlocked(*c, stream);
    }
    if (quoted)
        putc_unlocked('"', stream);
}

void csv_number(CsvWriter *writer, double value)
{
    FILE *stream = start_field(writer);
    if (!isnan(value))
        fputs_unlocked(number_text(value).text, stream);
}

void csv_end_row(CsvWriter *writer)
{
    putc_unlocked('\n', writer->file.stream);
    writer->row_started = false;
}

Status csv_finish(CsvWriter *writer, Status status, Error *err)
{
    if (writer->file.stream && status == OK)
        return atomic_commit(&writer->file, err);
    if (writer->file.stream)
        atomic_abandon(&writer->file);
    return status;
}
