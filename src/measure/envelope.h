/* Thins a run to a bounded number of rows that keep its extremes, so that a fast ripple is drawn as
 * its envelope and not as an alias. */
#ifndef MEASURE_ENVELOPE_H
#define MEASURE_ENVELOPE_H

#include "measure/rows.h"

enum { ENVELOPE_MAX_KEYS = 14 };

/* A column whose lowest and highest values are kept. */
typedef struct {
    size_t column; /* of the row, which may hold NaN */
    size_t spread; /* they are kept once in this many stretches */
} EnvelopeKey;

typedef struct Envelope Envelope;

/* Keeps at most `limit` >= 2 rows of a run from 0 to `duration`. Where there is no room for all the
 * keys, the first ones win. The caller frees the result. */
Envelope *envelope_new(size_t width, double duration, size_t limit, const EnvelopeKey *keys,
                       size_t key_count);
/* Whether it would stay within tens of megabytes. If not, use a spool (results/spool.h). */
bool envelope_is_affordable(size_t width, size_t limit, size_t key_count);
void envelope_free(Envelope *envelope); /* Accepts NULL. */

void envelope_see(Envelope *envelope, const RowBlock *block);

/* Whether any row has been dropped. */
bool envelope_thinned(const Envelope *envelope);

/* The chosen rows, the first and last among them. Call once, at the end; the result is borrowed. */
const KeptRows *envelope_finish(Envelope *envelope);

#endif
