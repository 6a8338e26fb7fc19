/* The lines of a data file, decoded a block at a time. */
#ifndef CONFIG_DATA_LINES_H
#define CONFIG_DATA_LINES_H

#include <stdio.h>

#include "config/cells.h"

enum {
    DATA_SIZE_LIMIT = 2000000000, /* bytes in a file; a line's number then fits an int */
    DATA_LINE_LIMIT = 1 << 20,    /* bytes in a line */
};

typedef struct {
    char *text; /* UTF-8 that is not blank, without a comment's mark or a comment after numbers */
    int number;
    bool comment;
} DataLine;

/* Set the first two fields and leave the rest 0. */
typedef struct {
    FILE *stream; /* owned; it need not be able to seek */
    Place place;  /* of the last line read */
    size_t bytes_read;
    Text opening; /* the file's first bytes, by which the decoder knows its encoding */
    Text block;   /* decoded, and used up to `at` */
    size_t at;
    Text line;
    Cells cells;
} DataLines;

/* At the end, line->text is NULL; otherwise it is valid until the next call. Lines that a quoted
 * cell spans are one. */
Status data_lines_next(DataLines *lines, DataLine *line, Error *err);
void data_lines_close(DataLines *lines);

#endif
