/* A trajectory as a source of rows to be measured. */
#ifndef CHECK_SOURCE_H
#define CHECK_SOURCE_H

#include "check/trajectory.h"
#include "measure/measure.h"

/* Takes uneven times to be exact, as round ones that were asked for are, if the rows lie far closer
 * to the truth than the rounding of those times would allow. */
void settle_time_digits(Trajectory *trajectory, const Truth *truth);

/* Fills in a record from run_describe, and its resolutions. `steps` is the best guess of their
 * number. `method` is the one that made the rows, or NULL. */
Status trajectory_measure(Record *record, const Trajectory *trajectory, const Truth *truth,
                          const Method *method, double steps, CurveFiles files, Error *err);

/* Whether it has all that a quantity depends on. */
bool trajectory_gives(const Trajectory *trajectory, const System *system, size_t quantity);

#endif
