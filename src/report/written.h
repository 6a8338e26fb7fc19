/* plots/.written: the files that a report wrote, and so may remove. */
#ifndef REPORT_WRITTEN_H
#define REPORT_WRITTEN_H

#include "report/figures/gallery.h"

/* Lists report.html and the gallery's files in these formats, besides those listed before. With
 * `remove_stale`, those from before that belong to none of the gallery's figures are removed. */
Status written_list_update(const Gallery *gallery, unsigned formats, bool remove_stale, Error *err);

typedef struct {
    unsigned flag;
    const char *ending;
} Format;

enum { FORMAT_COUNT = 3 };
extern const Format figure_formats[FORMAT_COUNT];

#endif
