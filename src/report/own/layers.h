/* Which of a figure's runs share a pen and a label. */
#ifndef REPORT_OWN_LAYERS_H
#define REPORT_OWN_LAYERS_H

#include "report/own/sketch.h"

/* Makes a layer of the runs that agree in these ways. If the layers are too many, cases share one,
 * and if they still are, some are left out. */
void own_choose_layers(OwnFigure *own, unsigned ways);
/* For a swept value on the x axis: parts the layers by the other swept values, if there is room. */
void own_part_by_other_values(OwnFigure *own);
/* Names in the caption the swept symbols that differ within a layer and are not on the x axis.
 * False if there are none. */
bool own_note_other_values(OwnFigure *own);

/* The caller frees it. */
char *own_layer_name(const OwnFigure *own, size_t layer);
/* Whether x uses this parameter, or the initial value of this state. */
bool own_x_uses(const OwnFigure *own, size_t symbol);

#endif
