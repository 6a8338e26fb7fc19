/* What a study learns from its events where trajectories cannot be compared: whether each run has
 * the true section, and where each ensemble's cycle changes. */
#ifndef STUDY_ATTRACTOR_ATTRACTOR_H
#define STUDY_ATTRACTOR_ATTRACTOR_H

#include "study/passes.h"

/* Holds the section of each single run against those of the two accurate methods, and stores the
 * first of those as accurate/events-CASE.csv. Skips what is stored already. */
Status section_pass(const Study *study, Error *err);

/* Finds where the accurate methods change their cycle on the grid of each ensemble, and stores that
 * by its first run, as accurate/thresholds-RUN.csv. Only the first shard does so. */
Status true_threshold_pass(const Study *study, Error *err);

/* Fills the results' thresholds from the stored files, unless they are of a shard. */
Status read_thresholds(Results *results, Store *store, Error *err);

/* The columns of that file, which has a row for each threshold. */
enum { TRUE_THRESHOLD_COLUMNS = 5 };
extern const char *const true_threshold_columns[TRUE_THRESHOLD_COLUMNS];

/* accurate/KIND-NAME.csv, for a case or a run. The caller frees it. */
char *true_data_path(Store *store, const char *kind, const char *name);

#endif
