/* A table for stdout, with its columns lined up. */
#ifndef CLI_TEXT_TABLE_H
#define CLI_TEXT_TABLE_H

#include <stdbool.h>

#include "cli/terminal.h"

typedef struct {
    const char *heading; /* NULL in every column gives a table without a header */
    bool right;          /* aligned right, as numbers are */
    Style style;
} TextColumn;

/* Start from {columns, count}, and add the cells row by row. */
typedef struct {
    const TextColumn *columns;
    size_t column_count;
    char **cells;
    size_t cell_count;
} TextTable;

void text_table_add(TextTable *table, const char *format, ...) PRINTF_LIKE(2, 3);
/* Of a column and its heading; 0 if its cells are all empty. */
size_t text_table_width(const TextTable *table, size_t column);
/* Leaves out columns whose cells are all empty, and releases the cells. */
void text_table_print(TextTable *table);

#endif
