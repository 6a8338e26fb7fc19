/* A row of text split into cells, with quotes as in RFC 4180. */
#ifndef CONFIG_CELLS_H
#define CONFIG_CELLS_H

#include "base/text.h"

/* Start from {0}; release with cells_free. */
typedef struct {
    Text text;      /* the cells, each ended by NUL */
    size_t *starts; /* of the cells in `text` */
    size_t count;
    bool open; /* the text ended inside quotes */
} Cells;

/* Replaces the cells with those of `line`, where any of `separators` ends a cell. If they include
 * a space, a run of them is one separator. Blanks around a cell are dropped, unless in quotes. */
void cells_split(Cells *cells, const char *line, const char *separators);
/* Goes on with the next line of a row that is `open`. */
void cells_continue(Cells *cells, const char *line, const char *separators);
/* "" past the last. */
const char *cells_get(const Cells *cells, size_t index);
void cells_free(Cells *cells);

#endif
