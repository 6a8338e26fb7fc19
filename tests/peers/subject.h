/* pendulab itself, behind the same interface as its peers. Its Work must be a Contest's. */
#ifndef TESTS_PEERS_SUBJECT_H
#define TESTS_PEERS_SUBJECT_H

#include "base/status.h"
#include "peer.h"

/* Call once. `only` is a comma-separated list of methods, or NULL for the usual ones. */
Status subject_new(Peer *out, const char *only, Error *err);
/* The same, but with ensembles spread over two threads. */
Peer subject_on_two_cores(Peer subject);

/* Whether a comma-separated list has the name. NULL stands for the list of everything. */
bool list_has(const char *list, const char *name);

#endif
