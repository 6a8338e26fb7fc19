/* plots/.written: the files that a report wrote, and so may remove. */
#ifndef REPORT_LEDGER_H
#define REPORT_LEDGER_H

#include "report/gallery.h"

/* Lists report.html and the gallery's files in these formats, besides those listed before. With
 * `sweep`, those from before that belong to none of the gallery's figures are removed instead. */
Status ledger_update(const Gallery *gallery, unsigned formats, bool sweep, Error *err);

typedef struct {
    unsigned flag;
    const char *ending;
} Format;

enum { FORMAT_COUNT = 3 };
extern const Format figure_formats[FORMAT_COUNT];

#endif
