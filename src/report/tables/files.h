/* The tables of runs and of orders as files, in TABLES_FOLDER. */
#ifndef REPORT_TABLES_FILES_H
#define REPORT_TABLES_FILES_H

#include "base/text.h"
#include "results/results.h"

typedef struct {
    char *name; /* in the results folder */
    Text text;
} TableFile;

/* Owns what it points to. */
typedef struct {
    TableFile *items;
    size_t count;
} TableFiles;

/* Those in these formats, and those that the folder has already, which must not go out of date. */
TableFiles table_files_new(const Results *results, unsigned formats);
Status table_files_write(TableFiles files, const char *folder, Error *err);
void table_files_free(TableFiles *files);

#endif
