/* Finds each library's best methods for a contest, and times them. It is the same for all. */
#ifndef TESTS_PEERS_SEARCH_H
#define TESTS_PEERS_SEARCH_H

#include "contest.h"

enum { ROUNDS = 21 };

/* A method at its loosest safe setting: the tighter ones near it meet the row's error too. */
typedef struct {
    const Peer *peer;
    const PeerMethod *method;
    double setting, error;
    void *prepared;
    double rough_seconds, rounds[ROUNDS], seconds; /* the last is the median of the rounds */
} Entry;

/* Start from {0}. */
typedef struct {
    Entry *items;
    size_t count;
} Entries;

/* Adds those of the peer's methods that come near its best. Each setting at which the peer claims
 * success with a wrong answer adds a line to `wrong`, after `prefix`. */
void search(Entries *entries, const Contest *contest, const Peer *peer, const char *prefix,
            Text *wrong);

/* Times all the entries in interleaved rounds. FAILED if a timed run misses the row's error. */
Status time_entries(const Entries *entries, const Contest *contest, Error *err);

/* The peer's fastest entry, or NULL if it has none. */
const Entry *fastest(const Entries *entries, const Peer *peer);
void entries_free(Entries *entries);

#endif
