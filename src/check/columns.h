/* Which columns of a data file hold the time and the states. */
#ifndef CHECK_COLUMNS_H
#define CHECK_COLUMNS_H

#include "config/data/reader.h"
#include "model/system.h"

enum { NO_COLUMN = -1 };

/* Each array has the time's entry, and then one for each state. */
typedef struct {
    int *columns;
    double *factors; /* into the system's units: not 1 where the header says degrees */
} ColumnMap;

/* `choices` is the text of --columns, or NULL. Finds the time and at least one state, and adds to
 * `notes` whatever it had to assume. The caller frees *map, on failure too. */
Status column_map_find(ColumnMap *map, const DataReader *reader, const System *system,
                       const char *choices, Text *notes, Error *err);
void column_map_free(ColumnMap *map);

#endif
