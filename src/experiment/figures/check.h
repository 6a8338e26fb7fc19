/* The runs that a [figure] draws, and the faults that show before any of them has run. */
#ifndef EXPERIMENT_FIGURES_CHECK_H
#define EXPERIMENT_FIGURES_CHECK_H

#include "experiment/figures/request.h"

bool figure_chooses(const FigureRequest *request, const Record *run);
/* Whether the figure chooses the run, and that stores what the figure shows. */
bool figure_draws(const FigureRequest *request, const Record *run);

/* BAD_INPUT if it draws none of these runs, or none of a method or a sweep that it names, or none
 * between its times. The records may be only planned. */
Status figure_check_runs(const FigureRequest *request, const Record *records, size_t count,
                         Error *err);

/* Reports the faults of the config's [figure] sections. `experiment` is NULL for stored results,
 * and `records` is NULL to leave out the test above. */
Status figures_check(const Config *config, FigureNames *names, const Experiment *experiment,
                     const Record *records, size_t count, Error *err);
/* The same for an experiment's own; `planned` has a record for each run, or is NULL. */
Status check_figure_sections(const Experiment *experiment, const Record *planned, Error *err);

#endif
