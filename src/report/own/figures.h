/* The user's own figures, from [figure] sections. */
#ifndef REPORT_OWN_FIGURES_H
#define REPORT_OWN_FIGURES_H

#include "config/config.h"
#include "report/figures/gallery.h"

#define OWN_SECTION "Your figures"

/* Adds a figure for each section to the gallery. `warnings` gets a line for each that is not drawn,
 * or not as it was asked for, and so do the gallery's omissions. */
void draw_own_figures(Gallery *gallery, const Config *sections, Text *warnings);

#endif
