/* Each fills the panel and begins the caption of a figure of one PointKind. */
#ifndef REPORT_OWN_KINDS_H
#define REPORT_OWN_KINDS_H

#include "report/own/layers.h"

void draw_own_rows(OwnFigure *own);
void draw_own_firings(OwnFigure *own);
void draw_own_summary(OwnFigure *own);

#endif
