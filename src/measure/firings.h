/* The firings of a run's events: the rows of events/<run>.csv, and what the summary says of them,
 * in memory that does not grow with their number. */
#ifndef MEASURE_FIRINGS_H
#define MEASURE_FIRINGS_H

#include "base/timeline.h"
#include "experiment/experiment.h"
#include "results/csv.h"
#include "results/record.h"

extern const char missed_firings_note[];

/* `ensemble` may be NULL. */
void firings_write_header(CsvWriter *csv, const System *system, const Sweep *ensemble);

/* Where the rows go. Each begins with `keys`, which are a member's places on the axes. */
typedef struct {
    CsvWriter *csv; /* NULL writes none */
    Timeline timeline;
    const double *keys;
    size_t key_count;
} FiringFile;

typedef struct FiringLog FiringLog;

/* For one run. Borrows the system, and what `file` points to. */
FiringLog *firing_log_new(const System *system, FiringFile file);
void firing_log_free(FiringLog *log); /* Accepts NULL. */

/* An Observer's two functions. */
void firing_log_see(void *context, const double *rows, size_t count);
void firing_log_add(void *context, size_t event, const double *row);

/* Of a state, over the rows so far. */
double firing_log_range(const FiringLog *log, size_t state);

/* Fills out[system->user_event_count], which is initialised. */
void firing_log_finish(const FiringLog *log, bool run_is_ok, EventRecord *out);

#endif
