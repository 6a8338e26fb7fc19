/* --json: one document on standard output, whatever happens. A command adds its keys to
 * options->answer, and main prints it. */
#ifndef CLI_ANSWER_H
#define CLI_ANSWER_H

#include <jansson.h>

#include "results/results.h"

/* Gives the document. From here on, whatever else goes to standard output, as a user's stepper may
 * print, goes to standard error. */
json_t *answer_begin(void);
/* Adds the outcome, and prints and releases the document. False if it could not be written. */
bool answer_finish(json_t *answer, Status status, const char *message);

/* A string with any bytes that are not UTF-8 replaced, as a path may have; null for NULL. */
json_t *answer_text(const char *text);

/* "met", "failed", "none" or, for a shard, "not-judged". */
const char *expectations_outcome(const Results *results);
/* A folder's name, place, runs, orders and findings, and what became of its expectations. */
json_t *answer_of_results(const Results *results);

/* Names each unmet expectation on standard error, and gives UNMET if there is one. */
Status report_expectations(const Results *results, Error *err);

/* Which of two outcomes the exit status should tell. UNMET says that all the work was done. */
Status graver(Status a, Status b);

#endif
