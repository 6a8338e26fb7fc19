/* What the true motion shows of one-sided constraints. */
#ifndef MEASURE_CONTACTS_H
#define MEASURE_CONTACTS_H

#include "reference/reference.h"

/* An impact that several share. Rigid bodies then have no single answer: Newton's cradle and a
 * solid bar differ only in how stiff each contact is. */
typedef struct {
    double t;    /* of the first; NaN if there is none */
    char *names; /* "a and b", or NULL; the caller frees it */
} SharedImpact;

/* On the true motion. `reference` may be NULL. */
SharedImpact find_shared_impact(const System *system, const Reference *reference);

/* A slack constraint's invariant is 0 all round the true motion, so its sizes are the residual's.
 */
typedef struct {
    double scale; /* the residual's largest size */
    double blur;  /* a hit is placed to this times a precision's epsilon, by its time and state */
} ContactSizes;

/* For constraint k. Needs a reference with a reach. */
ContactSizes contact_sizes(const System *system, const Reference *reference, size_t k);

#endif
