/* Result files turned into gnuplot scripts, figures and HTML. Nothing here integrates. */
#ifndef REPORT_REPORT_H
#define REPORT_REPORT_H

#include "base/status.h"

enum { FORMAT_SVG = 1, FORMAT_PNG = 2, FORMAT_PDF = 4 };

typedef struct {
    unsigned formats;
    int jobs;
} ReportOptions;

/* Rewrites plots/ and report.html in a finished results folder, and counts the figures. A figure
 * that fails leaves its predecessor in place. Without gnuplot, the scripts are still written and
 * the error says what to install. */
Status report_write(const char *folder, const ReportOptions *options, size_t *figures, Error *err);

/* Rewrites ROOT/index.html, which lists the results folders in ROOT. */
Status report_write_index(const char *root, Error *err);

#endif
