/* The [figure] sections of a results folder: its experiment's, and those that `plot --figures` has
 * added. The folder keeps those in ADDED_FIGURES_FILE, so that later commands draw them too. */
#ifndef REPORT_OWN_ADDED_H
#define REPORT_OWN_ADDED_H

#include "config/config.h"
#include "model/system.h"
#include "results/results.h"

#define ADDED_FIGURES_FILE "added-figures.json"

/* Fills *out with all that are to be drawn. The caller frees it, on failure too. */
Status figure_sections_read(Config **out, const Results *results, Error *err);

/* Reads a file, and checks its [figure] sections against the results. The caller frees *out, on
 * failure too. */
Status figure_file_read(Config **out, const char *path, const Results *results,
                        const System *system, Error *err);
/* The same, and then keeps them, in place of those of the same names and of all that a file of this
 * name gave before. */
Status figure_sections_add(const char *path, const Results *results, const System *system,
                           Error *err);

#endif
