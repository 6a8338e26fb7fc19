/* The records of unfinished results: a file that gains a line whenever a run finishes or is timed.
 * A run's last line counts. A line holds the digests of the run's data files, so that a run counts
 * as stored only while all of them are whole. */
#ifndef RESULTS_JOURNAL_H
#define RESULTS_JOURNAL_H

#include "results/results.h"

typedef struct Journal Journal;

/* Opens or starts the journal in `folder`, dropping a cut-off last line. Borrows both arguments. */
Status journal_open(Journal **out, const char *folder, const Manifest *manifest, Error *err);
void journal_close(Journal *journal); /* Accepts NULL. */

bool journal_is_empty(const char *folder);

/* Both are thread-safe. */
Status journal_put(Journal *journal, const Record *record, Error *err);
bool journal_get(Journal *journal, const char *run, Record *record);

#endif
