/* plots/.written: the files that a report wrote, and so may remove. */
#ifndef REPORT_WRITTEN_H
#define REPORT_WRITTEN_H

#include "report/figures/gallery.h"
#include "report/tables/files.h"

/* Lists the tables, the gallery's files in these formats, and with FORMAT_SVG report.html, besides
 * those listed before. With `remove_stale`, those from before that are none of the tables and
 * belong to none of the gallery's figures are removed. */
Status written_list_update(const Gallery *gallery, TableFiles tables, unsigned formats,
                           bool remove_stale, Error *err);

#endif
