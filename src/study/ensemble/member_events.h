/* The events of an ensemble's members. Blocks finish in any order, and may fire any number of
 * times, so each writes to a file of its own until its turn comes. */
#ifndef STUDY_ENSEMBLE_MEMBER_EVENTS_H
#define STUDY_ENSEMBLE_MEMBER_EVENTS_H

#include "study/ensemble/block.h"

typedef struct MemberEvents MemberEvents;

/* For one run of a block's member, whose firings go to `csv` unless that is NULL. */
MemberEvents *member_events_new(MemberBlock *block, const ShardMembers *share, size_t member,
                                CsvWriter *csv);
Observer member_events_observer(MemberEvents *events);
/* Fills the member's `firings` and `last_values`, and frees `events`. */
void member_events_finish(MemberEvents *events);

/* The file of block `number`, beside `path`. Closing it keeps its name in `part`, for the next two.
 */
Status firing_part_open(CsvWriter *part, const char *path, size_t number, Error *err);
Status firing_part_close(CsvWriter *part, Error *err);
Status firing_part_append(CsvWriter *whole, const CsvWriter *part, Error *err);
void firing_part_remove(CsvWriter *part); /* Accepts {0}. */

#endif
