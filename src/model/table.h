/* A [table NAME] section: rows of numbers, from a data file or typed in, that make a function. */
#ifndef MODEL_TABLE_H
#define MODEL_TABLE_H

#include "config/config.h"

enum { SYSTEM_ROW_LIMIT = 1000000 }; /* in all of a system's tables */

typedef struct {
    char *name;
    char *source; /* for people: the file and columns that the rows came from, or "" */
    /* x never falls. Two rows with one x, which then differ in y, are a jump. */
    double *x, *y;
    size_t count, jump_count;
} Table;

/* Reads the table that `overlay` (may be NULL) or else `definition` gives this name, with at most
 * `room` rows. The caller frees *table, after a failure too. */
Status table_read(Table *table, const char *name, const Config *definition, const Config *overlay,
                  size_t room, Error *err);
void table_free(Table *table);

/* Appends a section that holds the numbers themselves, and reads back to the same table. */
void table_write(Text *out, const Table *table);

/* The path of the data file, if that is gone and `written`, a section from table_write, was made
 * from the same file and columns. Otherwise NULL. The caller frees it. */
char *table_lost_file(const ConfigSection *written, const Config *definition,
                      const Config *overlay);

/* Its source, size and range, in words, with `joint` before each fact. */
void table_describe(Text *out, const Table *table, const char *joint);

#endif
