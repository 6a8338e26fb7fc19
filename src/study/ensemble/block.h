/* A shard's members, in blocks that one thread steps. */
#ifndef STUDY_ENSEMBLE_BLOCK_H
#define STUDY_ENSEMBLE_BLOCK_H

#include "results/csv.h"
#include "study/ensemble/ensemble.h"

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
} ShardMembers;

ShardMembers shard_members_new(const EnsembleJob *job);
void shard_members_free(ShardMembers *share);

/* Arrays are by member. */
typedef struct {
    size_t count;
    double *values, *final;
    double *errors; /* of each quantity; NaN unless it is conserved, and NULL unless asked for */
    /* If a system with events is recorded, else NULL: what the user's did and, if some act, each
     * quantity in the last row. */
    EventRecord *firings;
    double *last_values;
    RunStatus *status;
    Outcome total; /* its note is for the first member that is not ok */
} MemberBlock;

typedef struct {
    const bool *conserved; /* by quantity, or NULL to measure none */
    CsvWriter *firings;    /* NULL if the user has no events */
} BlockRecording;

/* Steps block `number`; `recording` is NULL for a timing. Members that clock_seconds() passes
 * `deadline` for are timed out. Thread-safe. The caller frees the block. */
MemberBlock member_block_run(const ShardMembers *share, size_t number,
                             const BlockRecording *recording, double deadline);
void member_block_free(MemberBlock *block);

#endif
