/* One of the user's figures while it is made: its runs, its panel, and what its caption must say.
 */
#ifndef REPORT_OWN_SKETCH_H
#define REPORT_OWN_SKETCH_H

#include "report/figures/gallery.h"
#include "report/own/values.h"

enum { MOST_OWN_CURVES = 16 };

typedef struct {
    Gallery *gallery;
    const FigureRequest *request;
    const OrderFit **fits; /* by record */
    Runs runs;
    Figure figure;
    Panel *panel;

    Groups layers;  /* the runs that share a pen and a label */
    unsigned named; /* the ways in which a label names them */
    bool by_values; /* they are parted by the swept values that are not on the x axis */
    Text omitted;   /* sentences on what was asked for and is not shown */

    size_t shown, unknown, zeros; /* points */
    bool negative[AXIS_COUNT];    /* a log axis shows the size of a negative number */
} OwnFigure;

Curve *own_add_curve(OwnFigure *own, size_t layer, size_t pair, Mark mark);
Curve *own_add_reference(OwnFigure *own, size_t pair);
PointSource own_source(const OwnFigure *own, size_t pair, const Record *run);

/* Where the axes put a point; NaN, and counted, if they cannot show it. */
Point own_place(OwnFigure *own, size_t pair, Point point);
/* A cloud takes placed points in bounded memory, and must then be finished. */
void own_add_dot(const OwnFigure *own, Curve *cloud, Point placed);
void own_finish_cloud(const OwnFigure *own, Curve *cloud);

/* Says in the caption which runs ended before their time. */
void own_note_early_ends(OwnFigure *own);
/* "theta, omega". The caller frees it. */
char *axis_words(const FigureAxis *axis);

#endif
