/* Watches every step of a run, in constant memory, for the figures of its record. */
#ifndef STUDY_GAUGE_H
#define STUDY_GAUGE_H

#include "study/measure.h"
#include "study/rows.h"

typedef struct Gauge Gauge;

/* Borrows `measurement`, whose reference is known or NULL and whose period is set. The caller frees
 * the result. */
Gauge *gauge_new(const Measurement *measurement, bool conservative);
void gauge_free(Gauge *gauge);

/* For a system that does not conserve energy, gives each row's energy error, or NaN where it was
 * not checked; borrowed until the next call. Otherwise NULL. */
const double *gauge_see(Gauge *gauge, const Block *block);

/* Fills in the energy figures and trusted_until of a record that holds the run's outcome. */
void gauge_finish(const Gauge *gauge, Record *record);

#endif
