/* Thins a run to a bounded number of rows that keep its extremes, so that a fast ripple is drawn as
 * its envelope and not as an alias. */
#ifndef STUDY_ENVELOPE_H
#define STUDY_ENVELOPE_H

#include "study/rows.h"

enum { ENVELOPE_MAX_KEYS = 6, KEY_FROM_CALLER = -1 };

/* A quantity whose lowest and highest values are kept. */
typedef struct {
    int column;    /* of the row, or KEY_FROM_CALLER */
    size_t spread; /* they are kept once in this many stretches */
} EnvelopeKey;

typedef struct Envelope Envelope;

/* Keeps at most `limit` >= 2 rows of a run from 0 to `duration`. Where there is no room for all the
 * keys, the first ones win. The caller frees the result. */
Envelope *envelope_new(size_t width, double duration, size_t limit, const EnvelopeKey *keys,
                       size_t key_count);
void envelope_free(Envelope *envelope); /* Accepts NULL. */

/* `extra` has a value for each row, NaN where there is none, if a key is KEY_FROM_CALLER. */
void envelope_see(Envelope *envelope, const Block *block, const double *extra);

/* Whether any row has been dropped. */
bool envelope_thinned(const Envelope *envelope);

/* The chosen rows, the first and last among them. Call once, at the end; the result is borrowed. */
const KeptRows *envelope_finish(Envelope *envelope);

#endif
