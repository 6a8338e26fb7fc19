/* The columns of summary.csv and orders.csv that hold numbers, by their headings. */
#ifndef RESULTS_NUMERIC_COLUMNS_H
#define RESULTS_NUMERIC_COLUMNS_H

#include "results/fields.h"
#include "results/results.h"

typedef enum {
    OF_RECORD,
    OF_QUANTITY,
    OF_EVENT,
    OF_EXPONENT,
    OF_SWEPT_SYMBOL,
    OF_FINAL_STATE,
    OF_ORDER
} ColumnOwner;

typedef struct {
    char *name;
    ColumnOwner owner;
    size_t index;       /* of the quantity, event, exponent, symbol or state */
    const Field *field; /* NULL for a symbol or state */
} NumericColumn;

typedef struct {
    NumericColumn *items;
    size_t count;
} NumericColumns;

/* Of the manifest, it reads only the symbols and the names of quantities and events. Every exponent
 * that the system could have is listed. */
NumericColumns numeric_columns_new(const Manifest *manifest);
void numeric_columns_free(NumericColumns *columns);
/* NULL if there is none. */
const NumericColumn *numeric_column_find(const NumericColumns *columns, const char *name);

/* As the table has it. `fit` is the run's row of orders.csv, or NULL. */
double numeric_column_value(const NumericColumn *column, const Record *record, const OrderFit *fit);
bool numeric_column_is(const NumericColumn *column, ColumnOwner owner, const char *field);

#endif
