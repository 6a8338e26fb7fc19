/* The times at which a trajectory's rows hold, which are not quite the times that are written. */
#ifndef CHECK_ROW_TIMES_H
#define CHECK_ROW_TIMES_H

#include "check/trajectory.h"

/* Which side of the start its rows are on: 1 for later, and -1 for earlier. BAD_INPUT if they are
 * on both sides, or on neither. */
Status trajectory_side(int *side, const Trajectory *trajectory, double start, Error *err);

/* Counts its times from a start that they are all on one side of. `duration` is the experiment's,
 * which a step may divide. */
void trajectory_place(Trajectory *trajectory, Timeline timeline, double duration);

/* These need a trajectory that has been placed, and are in elapsed time. */

double row_time(const Trajectory *trajectory, size_t index);
/* How far that may be off. */
double row_time_blur(const Trajectory *trajectory, size_t index);
/* How far the program's own clock is off there, by adding up its steps; 0 if the digits hide it. */
double clock_drift(const Trajectory *trajectory, size_t index);
/* From one row to the next: the mean, if they are uneven. */
double row_spacing(const Trajectory *trajectory);
/* The last row that is no later than t, or else the first. */
size_t row_before(const Trajectory *trajectory, double t);

static inline double last_row_time(const Trajectory *trajectory)
{
    return row_time(trajectory, trajectory->count - 1);
}

#endif
