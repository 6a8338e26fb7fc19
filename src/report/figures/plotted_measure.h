/* Which error, and which cost, a figure that compares runs has on its axes. */
#ifndef REPORT_FIGURES_PLOTTED_MEASURE_H
#define REPORT_FIGURES_PLOTTED_MEASURE_H

#include "report/figures/gallery.h"

typedef struct {
    bool timed;
    ErrorKind error;
} PlottedMeasure;

/* The error of the final state, else that of the first conserved quantity, which needs no
 * reference, else that of the path as far as the reference goes. */
PlottedMeasure measure_for(Runs runs, bool timed);
double plotted_cost(const Record *run, PlottedMeasure measure);
double plotted_error(const Record *run, PlottedMeasure measure);
Scale measure_scale(const Gallery *gallery, Runs runs, PlottedMeasure measure);
/* Opens the caption. */
void describe_measure(Figure *figure, const Gallery *gallery, PlottedMeasure measure);

#endif
