/* The true solution of one problem, with its own error bar. */
#ifndef REFERENCE_REFERENCE_H
#define REFERENCE_REFERENCE_H

#include "base/wide.h"
#include "model/values.h"

typedef struct Reference Reference;

typedef struct {
    Overrides overrides;
    const char *duration; /* a constant expression, so that it is exact at any precision */
    double epsilon;       /* of the finest precision that will be compared: aim far below it */
    double time_limit;    /* wall-clock seconds */
} ReferenceRequest;

/* Solves the system, or takes the solution from the cache. Having no solution is a result, not a
 * failure: see reference_known. Borrows `system`; threads may solve one system together.
 * The caller frees *out. */
Status reference_new(Reference **out, System *system, const ReferenceRequest *request, Error *err);
void reference_free(Reference *reference); /* Accepts NULL. */

bool reference_known(const Reference *reference);
/* "elliptic", "taylor", "gsl" or "none". */
const char *reference_kind(const Reference *reference);
/* How it was found, or why it could not be, as a phrase for the reader. */
const char *reference_note(const Reference *reference);

/* The rest need reference_known, and are thread-safe. */

/* The state at the end, and its uncertainty in the max norm. Smaller errors are noise. */
const Wide *reference_final(const Reference *reference);
double reference_error(const Reference *reference);

/* The state and energy (NaN if there is none) at any time of the run. Either may be NULL. */
void reference_at(const Reference *reference, double t, double *state, double *energy);
/* The uncertainty of those energies. */
double reference_energy_error(const Reference *reference);
/* Each state's largest minus its smallest value over the run. */
const double *reference_ranges(const Reference *reference);

#endif
