/* A figure's CSV file. Each row carries the name of its curve or map, by which the script picks it.
 */
#ifndef PLOT_DATA_H
#define PLOT_DATA_H

#include "plot/figure.h"

/* From 1, as gnuplot counts. */
enum { CURVE_NAME_COLUMN = 4, MAP_NAME_COLUMN = 2 };

/* Gives every curve and map a name of its own in the figure, which gnuplot reads back as it is. */
void figure_name_curves(Figure *figure);
/* Appends the file for a fitted figure whose curves are named. */
void figure_to_csv(Text *data, const Figure *figure);

#endif
