/* Columns of numbers from a data file, as people and programs save them.
 * Rows come one at a time, in memory that does not grow with the file, which may be a pipe.
 */
#ifndef CONFIG_DATA_READER_H
#define CONFIG_DATA_READER_H

#include "base/text.h"

typedef struct DataReader DataReader;

/* Reads far enough to know the columns. The caller closes *out. */
Status data_open(DataReader **out, const char *path, Error *err);
void data_close(DataReader *reader); /* Accepts NULL. */

size_t data_column_count(const DataReader *reader);
/* As in the header, with its unit; "" if it has none. */
const char *data_column_name(const DataReader *reader, size_t column);
/* Without its unit: "time (s)", "time [s]", "time / s" and "time, s" are all "time", but "x[2]" is
 * not "x". */
size_t data_name_length(const char *name);
/* The column with this name, failing that without its unit, and then in any case; -1 if there is
 * none, or several. */
int data_find_column(const DataReader *reader, const char *name);
/* The same for a name or a number from 1 that the user typed at `place`, with a message. */
Status data_choose_column(size_t *column, const DataReader *reader, const char *choice, Place place,
                          Error *err);
/* The first column from `start` on that is neither blank nor left unnamed by the header, as a
 * column of row numbers is; data_column_count if there is none. */
size_t data_default_column(const DataReader *reader, size_t start);

/* Fills values[count] from these columns of the next row; *more is false at the end. Ask for the
 * same columns every time. The first holds times or abscissae: they may repeat, but must rise
 * throughout or fall throughout. Use no row until the end has been reached without a fault, since
 * only the whole file may show that its numbers are ambiguous. */
Status data_next_row(DataReader *reader, const size_t *columns, size_t count, double *values,
                     bool *more, Error *err);
/* Whether that failed at a cell such as nan or inf, as a program writes once it has blown up. The
 * rows after it can still be read. */
bool data_met_no_value(const DataReader *reader);
/* Of the current row. The file's name lives as long as the reader. */
Place data_place(const DataReader *reader);
/* A number of the current row with all its digits, as C spells it. */
const char *data_text(const DataReader *reader, size_t column);

/* How finely a column's numbers so far are written. "%.6g" gives 6 `significant` digits, and
 * "%.6f" a `last_place` of -6; the coarser of the two bounds the rounding of any one number. */
typedef struct {
    int significant; /* the most in any number */
    int last_place;  /* the lowest power of ten of any number's last digit */
} DataDigits;

DataDigits data_digits(const DataReader *reader, size_t column);

#endif
