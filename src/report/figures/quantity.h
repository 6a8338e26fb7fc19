/* What the figures of a quantity against time share. The quantity is the gallery's. */
#ifndef REPORT_FIGURES_QUANTITY_H
#define REPORT_FIGURES_QUANTITY_H

#include "report/figures/trace.h"

enum { MOST_OVERLAID = 4 };

/* What is drawn of a quantity. */
typedef enum { AS_VALUE, AS_CHANGE, AS_ERROR, AS_RIPPLE } QuantityView;

Scale quantity_scale(const Gallery *gallery, QuantityView view);
/* The runs to overlay: those that the experiment singles out, else all that keep their scale, else
 * all. There are none if the quantity is not defined. */
Runs overlay_candidates(const Gallery *gallery, Runs runs);
/* Several runs of one method are told apart by shade. */
void panel_add_quantity(Panel *panel, Gallery *gallery, Runs runs, unsigned named, Stretch stretch,
                        QuantityView view);
void panel_add_true_quantity(Panel *panel, Gallery *gallery, const Record *run, Stretch stretch);

/* Whether its sweep has `figures = each`. */
bool wants_own_figure(const Results *results, const Record *run);

#endif
