/* The names of columns. A user's symbols and quantities share the tables with pendulab's own, and
 * no table has two columns of one name. */
#ifndef RESULTS_COLUMNS_H
#define RESULTS_COLUMNS_H

#include "results/results.h"

/* What a column of pendulab's own is called where a symbol holds its name. */
#define RESULT_PREFIX "result."

/* Whether the first release's summary.csv or orders.csv has a use of its own for this name. A
 * symbol that has such a name gives way. */
bool column_is_reserved(const char *name);
/* Whether any result file has a use of its own for this name. */
bool column_is_own(const char *name);

/* The heading of a field's column. `quantity` is "" unless the field is one's. The caller frees
 * it. */
char *column_heading(const Manifest *manifest, const char *quantity, const char *field);

/* The same for a field of the exponent with this index. */
char *exponent_heading(const Manifest *manifest, size_t index, const Field *field);

/* The columns that a quantity has in any result file. Free them with strings_free. */
char **quantity_columns(const char *quantity, size_t *count);

/* The column of a series that has a held parameter. The caller frees it. */
char *held_column(const Symbol *parameter);
/* The same for an event. */
char **event_columns(const char *event, size_t *count);

#endif
