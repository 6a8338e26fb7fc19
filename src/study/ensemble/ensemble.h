/* An [ensemble]'s run: a grid of members, stepped in blocks over threads and streamed to disk. */
#ifndef STUDY_ENSEMBLE_ENSEMBLE_H
#define STUDY_ENSEMBLE_ENSEMBLE_H

#include "backend/stepper.h"
#include "base/progress.h"
#include "results/results.h"
#include "study/shard.h"

/* Borrows all that it points to. */
typedef struct {
    const Experiment *experiment;
    const Run *run;         /* of a sweep that is an ensemble; its scheme applies */
    const Stepper *stepper; /* loaded, for run->scheme */
    Shard shard;            /* every shard runs every ensemble, on its own share of the members */
    int jobs;
    Progress progress;
} EnsembleJob;

/* The members' file ends with these columns for each event: its count, period and cycle. */
enum { EVENT_COLUMNS = 3 };

/* Paths. `events` is NULL if the user has none. */
typedef struct {
    char *members, *events;
} EnsembleFiles;

/* Runs the shard's members, and writes a row for each, and for each firing; the bytes do not
 * depend on `jobs`. `record` comes initialised, with the run's names, settings, values and the note
 * from scheme_applies. This adds to the note, sets `values` to NaN where members differ, and fills
 * the status, t_reached, counts, members, members_ok, and the errors of conserved quantities with
 * their quantiles. It uses `jobs` threads itself. An interrupt gives INTERRUPTED and no file. */
Status ensemble_run(Record *record, const EnsembleJob *job, EnsembleFiles files, Error *err);

/* One timing of the same members, on the calling thread, without quantities or output: the seconds
 * that stepping them all takes, averaged over `repeats` passes. FAILED if the pass does not repeat
 * the steps and outcomes in `record`. */
Status ensemble_time(double *seconds, const Record *record, const EnsembleJob *job,
                     uint64_t repeats, Error *err);

/* Joins one run's shards, given in the order 1 ... count, into the file and record of an unsharded
 * run; times add up. `joined` comes as a copy of parts[0], or is parts[0] itself. For a run that
 * has no file (record->members is NaN: it is unsupported), it writes nothing. BAD_INPUT names a
 * damaged file. */
Status ensemble_join(Record *joined, const Manifest *manifest, EnsembleFiles files,
                     const Record *const *parts, const EnsembleFiles *part_files, size_t count,
                     Error *err);

#endif
