/* An [ensemble]'s run: a grid of members, stepped in blocks over threads and streamed to disk. */
#ifndef STUDY_ENSEMBLE_H
#define STUDY_ENSEMBLE_H

#include "backend/stepper.h"
#include "results/record.h"
#include "study/progress.h"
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

/* Runs the shard's members, and writes a row for each to the CSV file at `path`; the bytes do not
 * depend on `jobs`. `record` comes initialised, with the run's names, settings, values and the note
 * from scheme_applies. This adds to the note, sets `values` to NaN where members differ, and fills
 * the status, t_reached, counts, `conservative`, members, members_ok, energy_error and its
 * quantiles. It uses `jobs` threads itself. An interrupt gives INTERRUPTED and no file. */
Status ensemble_run(Record *record, const EnsembleJob *job, const char *path, Error *err);

/* One timing of the same members, on the calling thread, without energy or output: the seconds
 * that stepping them all takes, averaged over `repeats` passes. FAILED if the pass does not repeat
 * the steps and outcomes in `record`. */
Status ensemble_time(double *seconds, const Record *record, const EnsembleJob *job,
                     uint64_t repeats, Error *err);

/* Joins one run's shards, given in the order 1 ... count, into the file and record of an unsharded
 * run; times add up. `joined` comes as a copy of parts[0], or is parts[0] itself. For a run that
 * has no file (record->members is NaN: it is unsupported), it writes nothing. BAD_INPUT names a
 * damaged file. */
Status ensemble_join(Record *joined, const char *path, const Record *const *parts,
                     const char *const *part_paths, size_t count, Error *err);

#endif
