/* Holds a run's states against the true motion, at its steps and between them. */
#ifndef MEASURE_PATH_H
#define MEASURE_PATH_H

#include "measure/between.h"
#include "results/record.h"

typedef struct {
    const Truth *truth;
    Between step;
    size_t next_time; /* of the motion's times, the first that no step has passed */

    double largest; /* error so far, as a share of the scale of */
    size_t worst_state;
    double passed_at;             /* the latest check within TRUSTED_SHARE, while trust lasts */
    double lost_at;               /* NaN while it does */
    Extent (*quarters)[QUARTERS]; /* by state: where the run has been */
    Extent *stepped;              /* by state: the same over the whole run, without side steps */
    size_t next_jump, overrun;    /* of the truth's: those passed, and those with no row */

    double *weights; /* by state: 1/scale, or 0 for one that is not judged */
    double *state, *true_state;
} PathMeter;

/* The truth must reach past 0. Borrows both arguments. */
PathMeter path_meter_new(const RowSource *source, const Truth *truth);
void path_meter_free(PathMeter *path);

/* The next time that the true motion calls for a look at; infinite if there is none. */
static inline double path_next_time(const PathMeter *path)
{
    const Motion *motion = &path->truth->motion;
    return path->next_time < motion->time_count ? motion->times[path->next_time] : INFINITY;
}

/* Checks the step from one row to the next; `from` is NULL for the first row. `true_state` is for
 * `to`, and NULL if the truth ends before it. Steps may be left out, but for those that pass
 * path_next_time. */
void path_see(PathMeter *path, const double *from, const double *to, const double *true_state);

/* Takes every row, to count the true jumps that fall within a step. */
void path_count_overruns(PathMeter *path, const RowBlock *block);

/* Fills in the path's figures, and those of its events, in a record that holds the run's outcome.
 */
void path_finish(PathMeter *path, Record *record);

#endif
