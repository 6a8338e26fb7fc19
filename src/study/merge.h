/* Joins the shards of one experiment into the results of an unsharded run. */
#ifndef STUDY_MERGE_H
#define STUDY_MERGE_H

#include "base/text.h"
#include "results/results.h"

/* Leaves a finished results folder, without figures, in ROOT/<name>. BAD_INPUT names every shard
 * that is damaged, foreign, repeated or missing, before anything is written. Adds a line to
 * `warnings` for each way in which the shards' machines differ. The caller frees *out. */
Status study_merge(Results **out, const char *const *folders, size_t count, const char *root,
                   Text *warnings, Error *err);

#endif
