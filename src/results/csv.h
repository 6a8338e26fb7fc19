/* RFC 4180 CSV with one header row. */
#ifndef RESULTS_CSV_H
#define RESULTS_CSV_H

#include "base/files.h"
#include "base/timeline.h"

/* Finish with atomic_commit(&writer.file) or atomic_abandon. */
typedef struct {
    AtomicFile file;
    bool row_started;
} CsvWriter;

Status csv_open(CsvWriter *writer, const char *path, Error *err);
/* Quoted as needed, and never something that a spreadsheet would run as a formula. */
void csv_text(CsvWriter *writer, const char *text);
/* Reads back exactly; NaN is an empty field. */
void csv_number(CsvWriter *writer, double value);
void csv_end_row(CsvWriter *writer);
/* Commits the file if `status` is OK, or else abandons it and gives that back. Accepts a writer
 * that is {0}. */
Status csv_finish(CsvWriter *writer, Status status, Error *err);

/* Reads a row at a time, so that memory does not grow with the file. */
typedef struct CsvReader CsvReader;

Status csv_reader_open(CsvReader **out, const char *path, Error *err);
void csv_reader_close(CsvReader *reader); /* Accepts NULL. */
size_t csv_column_count(const CsvReader *reader);
/* -1 if there is no such column. */
int csv_column(const CsvReader *reader, const char *name);
/* *more is false at the end. A ragged or cut-off row is an error with its file and line. */
Status csv_next_row(CsvReader *reader, bool *more, Error *err);
/* Of the current row, or of the header before the first. */
const char *csv_field(const CsvReader *reader, size_t column);

/* A whole file of numbers, such as a series. Empty fields are NaN. */
typedef struct {
    char **names;
    double *cells; /* by rows */
    size_t rows, columns;
} NumberTable;

Status number_table_read(NumberTable *table, const char *path, Error *err);
/* For drawing a series of any length in bounded memory. Stops at the first row whose `t` reaches
 * `until`, and thins a table of millions of numbers so that every column keeps its extremes.
 * `t` is given, like `until`, as the time elapsed on the timeline. */
Status number_table_read_thinned(NumberTable *table, const char *path, Timeline timeline,
                                 double until, Error *err);
/* The same without the rows before `since`, which therefore cause no thinning. */
Status number_table_read_between(NumberTable *table, const char *path, Timeline timeline,
                                 double since, double until, Error *err);
int number_table_column(const NumberTable *table, const char *name);
void number_table_free(NumberTable *table);

#endif
