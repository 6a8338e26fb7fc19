/* The one figure that shows which runs lead. */
#ifndef REPORT_FIGURES_OVERVIEW_H
#define REPORT_FIGURES_OVERVIEW_H

#include "report/figures/gallery.h"

/* Its picture's section. It is not drawn for runs that have no cost, as other programs' do not. */
#define OVERVIEW_SECTION "The answer"

void draw_overview(Gallery *gallery);

#endif
