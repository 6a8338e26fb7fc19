/* Files as the runs of a results folder: what they are called, and which of them belong together.
 */
#ifndef CHECK_RECORDS_H
#define CHECK_RECORDS_H

#include "check/check.h"

/* The longest method's name that stands as a word in the file's name, or else the only method of
 * the experiment's sweeps. */
const Method *claimed_method(const CheckedFile *file, const Experiment *experiment);

/* These need files that have been matched. */

bool mixes_methods(const Check *check);
/* Whether the spacing of the rows can stand in for steps that are not all known: it differs from
 * file to file, and holds the same number of steps wherever that is known. */
bool spacing_follows_step(const Check *check);
/* Fills in the results' manifest, and starts their records. `end` is the last elapsed time of any
 * file. */
Status describe_files(Check *check, double end, Error *err);

#endif
