/* A table for stdout, with its columns lined up. */
#ifndef CLI_GRID_H
#define CLI_GRID_H

#include <stdbool.h>

#include "cli/terminal.h"

typedef struct {
    const char *heading; /* NULL in every column gives a table without a header */
    bool right;          /* aligned right, as numbers are */
    Style style;
} GridColumn;

/* Start from {columns, count}, and add the cells row by row. */
typedef struct {
    const GridColumn *columns;
    size_t column_count;
    char **cells;
    size_t cell_count;
} Grid;

void grid_add(Grid *grid, const char *format, ...) PRINTF_LIKE(2, 3);
/* Leaves out columns whose cells are all empty, and releases the cells. */
void grid_print(Grid *grid);

#endif
