/* How a data file is laid out, worked out from its first lines. */
#ifndef CONFIG_DATA_LAYOUT_H
#define CONFIG_DATA_LAYOUT_H

#include "config/data/lines.h"

typedef struct {
    char **names; /* one for each column; "" if it has none */
    int line;
} DataHeader;

typedef struct {
    const char *separators; /* for cells_split */
    size_t first_row;       /* the index of the first line of data */
    size_t width;           /* columns */
    size_t least_width;     /* a typical row's cells, up to its last number */
    bool *filled;           /* by column: whether any of the first rows has something there */
    /* The lines above the data that have a name for each column, the likeliest first. A row of
     * units, or a title of as many words, cannot be told from the header for sure. */
    DataHeader *headers;
    size_t header_count;
} DataLayout;

/* The caller frees *layout, after a failure too. */
Status data_layout_find(DataLayout *layout, const DataLine *lines, size_t count, const char *file,
                        Error *err);
void data_layout_free(DataLayout *layout);

#endif
