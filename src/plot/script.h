/* A figure as a gnuplot script and the one CSV file that it reads. */
#ifndef PLOT_SCRIPT_H
#define PLOT_SCRIPT_H

#include "plot/figure.h"

/* Lays out, fits and thins a pruned figure that has panels, and appends NAME.gp to `script` and
 * NAME.csv to `data`. */
void figure_to_gnuplot(Text *script, Text *data, Figure *figure);
/* Appends such a script, changed to read `name`.csv and to draw under that name. */
void script_rename(Text *renamed, const char *script, const char *name);

/* Append the commands that put the next plot in `box`, on a canvas of this size, and that give
 * `axis` ("x" or "y") a fitted scale. */
void script_margins(Text *script, Box box, double width, double height);
void script_scale(Text *script, const char *axis, const Scale *scale);

#endif
