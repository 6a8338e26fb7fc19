/* A figure as a gnuplot script and the one CSV file that it reads. */
#ifndef REPORT_SCRIPT_H
#define REPORT_SCRIPT_H

#include "report/figure.h"

/* Lays out, fits and thins a pruned figure that has panels, and appends NAME.gp to `script` and
 * NAME.csv to `data`. */
void figure_to_gnuplot(Text *script, Text *data, Figure *figure);

#endif
