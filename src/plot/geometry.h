/* Where things lie in a drawn figure, so that a page can tell what a reader points at. */
#ifndef PLOT_GEOMETRY_H
#define PLOT_GEOMETRY_H

#include "plot/figure.h"

/* JSON for a figure that has been through figure_to_gnuplot; its curves are in the order of the CSV
 * file and of the picture. report/html/assets/pointing.js gives the keys. The caller frees it. */
char *figure_geometry(const Figure *figure);

#endif
