/* The last step of `run`, `plot` and `merge`: figures, the report, and saying where they are. */
#ifndef CLI_FIGURES_H
#define CLI_FIGURES_H

#include "cli/command.h"

/* Draws a finished folder under its lock. With --no-plots, removes its earlier figures instead,
 * and writes only the tables that --format asks for. */
Status update_figures(const char *folder, bool indexed, const Options *options, Error *err);

/* Rewrites ROOT/index.html. With --no-plots, only if there is one. */
Status update_index(const char *root, const Options *options, Error *err);

/* Prints the summary of new results in `root`, then updates their figures and the index.
 * UNMET if they fail an expectation. */
Status present_results(const Results *results, const char *root, const Options *options,
                       Error *err);

/* The folder named by -o, or its default. */
const char *output_root(const Options *options);

#endif
