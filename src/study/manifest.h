#ifndef STUDY_MANIFEST_H
#define STUDY_MANIFEST_H

#include "results/results.h"
#include "study/shard.h"

/* Describes the experiment and this machine. FAILED, with what to install, if there is no compiler.
 * The caller frees the manifest, on failure too. */
Status manifest_of(Manifest *manifest, const Experiment *experiment, Shard shard, Error *err);

#endif
