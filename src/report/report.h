/* Result files turned into gnuplot scripts, figures and HTML. Nothing here integrates. */
#ifndef REPORT_REPORT_H
#define REPORT_REPORT_H

#include "report/formats.h"

typedef struct {
    unsigned formats;
    int jobs;
    const char *figures_file; /* whose [figure] sections the folder is to keep and draw, or NULL */
    bool tables_only;
    bool indexed; /* there is, or will be, an index.html beside the folder */
} ReportOptions;

/* Owns what it points to. */
typedef struct {
    size_t figure_count;
    char **own_figures; /* the stems of the user's */
    size_t own_count;
    char **tables; /* names in the folder */
    size_t table_count;
    Text warnings; /* lines for the user */
} ReportOutcome;

/* Rewrites plots/, tables/ and report.html in a finished results folder. A figure that fails leaves
 * its predecessor in place. Without gnuplot, the scripts and tables are still written and the error
 * says what to install. The caller frees *out, on failure too. */
Status report_write(const char *folder, const ReportOptions *options, ReportOutcome *out,
                    Error *err);
void report_outcome_free(ReportOutcome *outcome);

/* BAD_INPUT if `file` could not be the figures_file of these results. Writes nothing. */
Status report_check_figures(const Results *results, const char *file, Error *err);

/* Rewrites ROOT/index.html, which lists the results folders in ROOT. */
Status report_write_index(const char *root, Error *err);

#endif
