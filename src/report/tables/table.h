/* The tables of runs and of orders as cells of plain text, for any format to set. */
#ifndef REPORT_TABLES_TABLE_H
#define REPORT_TABLES_TABLE_H

#include "results/results.h"

/* The cell of an error that is lost in rounding or in the reference's own. */
#define TOO_SMALL "too small"

typedef enum {
    ROLE_DETAIL,
    ROLE_NAME,  /* it tells the rows apart */
    ROLE_ERROR, /* the one error, */
    ROLE_COST,  /* and the one cost, to show where there is room for no more */
} ColumnRole;

typedef struct {
    char *heading;
    const char *term; /* the heading without its quantity's name; NULL for a user's symbol */
    bool numeric;     /* its cells are numbers as printf writes them, "" or TOO_SMALL */
    ColumnRole role;
} TableColumn;

/* Owns its columns and cells. */
typedef struct {
    TableColumn *columns;
    size_t column_count;
    char **cells;   /* by rows */
    double *limits; /* the same: for a cell that is TOO_SMALL, the most that it can be */
    size_t row_count;
    size_t all_rows; /* of which those are the first */
} ReportTable;

/* A row for each record, in their order, and the columns that tell something of them. */
ReportTable table_of_runs(const Results *results, size_t most_rows);
ReportTable table_of_orders(const Results *results, size_t most_rows);
void report_table_free(ReportTable *table);

static inline const char *table_cell(const ReportTable *table, size_t row, size_t column)
{
    return table->cells[row * table->column_count + column];
}

#endif
