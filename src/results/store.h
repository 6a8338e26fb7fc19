/* Writes a results folder so that no interruption loses finished work or earlier results. */
#ifndef RESULTS_STORE_H
#define RESULTS_STORE_H

#include "results/results.h"

typedef struct Store Store;

/* Locks `folder` and starts new results beside any earlier ones. With `resume`, keeps the runs
 * that are already stored, and gives BAD_INPUT if the fingerprint differs. Borrows `manifest`.
 * The caller closes *out. */
Status store_open(Store **out, const char *folder, const Manifest *manifest, bool resume,
                  Error *err);
void store_close(Store *store); /* Unlocks. Accepts NULL. */

/* Whether `folder` holds runs that a resume could go on from, and no process has locked it. */
bool store_has_unfinished(const char *folder);

/* The system of the runs that a resume would go on from, or NULL. The caller frees it. */
char *store_system_text(const char *folder);

/* Where to write KIND/NAME.csv, whose folder then exists; KIND is one of data_kinds.
 * Write a run's files before its record. The caller frees the path. Thread-safe. */
char *store_data_path(Store *store, const char *kind, const char *name);

/* Copies in the data files of another results folder, but for those that the store has already. */
Status store_take_files(Store *store, const char *folder, Error *err);

/* Both are thread-safe. store_get fills an uninitialised record if the run is stored whole. */
Status store_put(Store *store, const Record *record, Error *err);
bool store_get(Store *store, const char *run, Record *record);

/* Writes the summary, orders and findings, and replaces the folder's earlier results with these,
 * removing only files that pendulab wrote. */
Status store_finish(Store *store, const Results *results, Error *err);

#endif
