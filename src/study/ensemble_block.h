/* A shard's members, in blocks that one thread steps. */
#ifndef STUDY_ENSEMBLE_BLOCK_H
#define STUDY_ENSEMBLE_BLOCK_H

#include "study/ensemble.h"

/* Members are dealt to shards like cards, so that a costly corner of the grid is shared out.
 * Blocks do not depend on the number of threads. */
typedef struct {
    const EnsembleJob *job;
    const System *system;
    const Sweep *sweep;
    size_t symbol_count;
    size_t first, stride, count; /* the shard has members first + i * stride, for i < count */
    size_t block_size, block_count;
    bool *drives; /* by axis: some default depends on it */
} Share;

Share share_new(const EnsembleJob *job);
void share_free(Share *share);

/* Arrays are by member. */
typedef struct {
    size_t count;
    double *values, *final;
    double *energy_error; /* NULL unless asked for */
    RunStatus *status;
    Outcome total; /* its note is for the first member that is not ok */
} Block;

/* Steps block `number`. Members that clock_seconds() passes `deadline` for are timed out.
 * Thread-safe. The caller frees the block. */
Block block_run(const Share *share, size_t number, bool with_energy, double deadline);
void block_free(Block *block);

#endif
