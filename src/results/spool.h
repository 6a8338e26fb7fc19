/* A stream of rows, kept in a file so that memory does not grow with them. Past a limit, it thins
 * them: of each group of consecutive rows it keeps the last, and those that hold the lowest and the
 * highest value of some columns, so that a fast ripple leaves its envelope. */
#ifndef RESULTS_SPOOL_H
#define RESULTS_SPOOL_H

#include <stdbool.h>
#include <stdio.h>

typedef struct Spool Spool;

/* The least limit that leaves room to thin by this many columns. */
static inline size_t spool_least_limit(size_t key_count)
{
    return 16 * (key_count + 1);
}

/* The most bytes that a spool's storage comes to hold. */
static inline size_t spool_bytes(size_t width, size_t limit)
{
    return limit * (width + 1) * sizeof(double);
}

/* Keeps at most `limit` rows of `width` numbers, the first and last among them. `keys` are the
 * columns whose extremes are kept. Takes `storage`, which is empty and open for reading and
 * writing. The caller frees the result. */
Spool *spool_new(FILE *storage, size_t width, size_t limit, const size_t *keys, size_t key_count);
void spool_free(Spool *spool); /* Accepts NULL. */

void spool_add(Spool *spool, const double *row);
/* Gives the number of rows kept. Call once, after the last row. */
size_t spool_finish(Spool *spool);
/* Borrowed until the next call. Quick if rows are asked for in order. */
const double *spool_row(Spool *spool, size_t index);

/* Whether it has passed its limit. */
bool spool_thinned(const Spool *spool);
/* The errno of the storage's first failure, or 0. After one, the rows mean nothing. */
int spool_failure(const Spool *spool);

#endif
